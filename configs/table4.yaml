extends: table2.yaml # the same datasets, methods and K
title: "ALCS paper, Table 4: 2L labels, then 3L by entropy sampling"
protocol: {name: learning_curve, folds: 10, seed: 0}
metrics: [alc_accuracy, alc_f1_macro]
figures: [curves, critical_difference]
