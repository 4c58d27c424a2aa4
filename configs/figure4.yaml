title: "ALCS paper, Figure 4: the rows that ALCS picks"
notes:
  - >-
    On Jain and Aggregation, K was chosen by looking at the paper's Table 2. The generated Three
    Blobs uses the default K.
datasets: [jain, aggregation]
methods:
  - name: ALCS
    per_dataset:
      jain: {n_neighbors: 8}
      aggregation: {n_neighbors: 8}
tables: []
figures: [picks]
