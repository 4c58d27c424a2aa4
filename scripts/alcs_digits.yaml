# Write its data first: python -m scripts.ablation_data
extends: ../configs/alcs_options.yaml
title: "ALCS's options on long-tailed digits of 64 pixels"
protocols:
  - {name: coverage, folds: 3, repeats: 1, max_queries: 1}
  - {name: classification, folds: 3}
metrics: [dcc, f1_macro]
datasets: [../results/data/digits/]
