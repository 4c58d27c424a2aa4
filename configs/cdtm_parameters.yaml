extends: cdtm_table2.yaml
title: "CDTM's radius and count: a grid around the paper's (0.15, 5), and tuning inside the folds"
protocol: {name: thresholding, folds: 5, repeats: 2, learners: [SVM, ELM]}
methods:
  - ODOC
  - name: CDTM
    sweep: &grid
      eps: [0.05, 0.1, 0.15, 0.2, 0.3, 0.45]
      min_samples: [3, 5, 10, 20]
  - {name: CDTM tuned, class: CDTM, tune: *grid, tuning: {metric: g_mean}}
control: ODOC
tables: [cdtm_parameters]
figures: [heat_map]
published: null
