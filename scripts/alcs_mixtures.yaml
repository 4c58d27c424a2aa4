# Write its data first: python -m scripts.ablation_data
extends: ../configs/alcs_options.yaml
title: "ALCS's options on generated Gaussian mixtures"
protocols:
  - {name: coverage, folds: 3, repeats: 1, max_queries: 1}
  - {name: classification, folds: 3}
metrics: [dcc, f1_macro]
datasets: [../results/data/mixtures/]
