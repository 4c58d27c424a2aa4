# Write its data first: python -m scripts.ablation_data
title: "Labels needed to find classes of 0.1% and 0.01% in a large pool"
protocol: {name: coverage, folds: 3, repeats: 1, max_queries: 100}
datasets: [../results/data/rare/]
methods: [Random, BalancedCover]
metrics: [mnic, dcc]
figures: []
