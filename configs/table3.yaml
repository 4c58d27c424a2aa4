extends: table2.yaml # the same datasets, methods and K
title: "ALCS paper, Table 3: classification with 5L labels"
protocol: {name: classification, folds: 10, seed: 0}
metrics: [accuracy, f1_macro]
