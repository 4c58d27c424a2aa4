title: "ALCS beyond the paper: the automatic K, principal components and a learned metric"

# The raw pools of beyond_cold_start.
protocols:
  - {name: coverage, folds: 5, repeats: 1, max_rows: 1300, max_queries: 1}
  - {name: classification, folds: 5, max_rows: 1300}

datasets: [glass, ecoli, jain, r15, aggregation, wine, robot, electrical, pendigits,
           yeast, page-blocks, newthyroid, dermatology, segment, balance]

methods:
  - Random
  - {name: K = 6, class: ALCS, params: {n_neighbors: 6}}
  - {name: K = 8, class: ALCS, params: {n_neighbors: 8}}
  - {name: K = 16, class: ALCS, params: {n_neighbors: 16}}
  - {name: K = 30, class: ALCS, params: {n_neighbors: 30}}
  - {name: 5 components, class: ALCS, params: {n_components: 5}}
  - {name: 10 components, class: ALCS, params: {n_components: 10}}
  - {name: Learned metric, class: ALCS, params: {learn_metric: true}}
  - ALCS

control: ALCS
metrics: [dcc, f1_macro]
tables: [overview, scores]
figures: []
