extends: cdtm_table1.yaml
title: "CDTM paper, Table 2: G-mean with an SVM"
protocol: {name: thresholding, folds: 5, repeats: 10, seed: 0, scale: minmax, learners: [SVM]}
methods: [Baseline, THR, OTHR, ODOC, CDTM]
control: CDTM
metrics: [g_mean]
tables: [scores]
statistics: {decimals: 4} # means that print alike rank alike
published: cdtm
