extends: table2.yaml
title: "ALCS taken apart: the printed algorithm, merging, splitting and the number of centres"
protocols: [coverage, classification, learning_curve] # those of Tables 2 to 4

methods:
  - {name: Random, repeats: 100}
  - name: As printed
    class: ALCS
    params: {candidates: adaptive}
    per_dataset: &k # Table 2's
      glass: {n_neighbors: 4}
      ecoli: {n_neighbors: 15}
      jain: {n_neighbors: 8}
      r15: {n_neighbors: 8}
      aggregation: {n_neighbors: 8}
      wine: {n_neighbors: 12}
      robot: {n_neighbors: 5}
      electrical: {n_neighbors: 5}
      pendigits: {n_neighbors: 7}
  - {name: ALCS, per_dataset: *k}
  - {name: No merging, class: ALCS, params: {merge: false}, per_dataset: *k}
  - {name: No splitting, class: ALCS, params: {split: false}, per_dataset: *k}
  # N_init, which is 3L in ALCS.
  - {name: L centres, class: ALCS, params: {centres_per_class: 1}, per_dataset: *k}
  - {name: 2L centres, class: ALCS, params: {centres_per_class: 2}, per_dataset: *k}
  - {name: 4L centres, class: ALCS, params: {centres_per_class: 4}, per_dataset: *k}
  - {name: 5L centres, class: ALCS, params: {centres_per_class: 5}, per_dataset: *k}
  - {name: 6L centres, class: ALCS, params: {centres_per_class: 6}, per_dataset: *k}

control: ALCS
metrics: [mnic, accuracy, f1_macro, alc_accuracy, alc_f1_macro]
figures: []
published: null
