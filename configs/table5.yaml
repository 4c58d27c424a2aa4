extends: table2.yaml
title: "ALCS paper, Table 5: Wilcoxon tests against ALCS"
protocols: # those of Tables 2 to 4, whose stored cells this reuses
  - coverage
  - classification
  - learning_curve
metrics: [mnic, accuracy, f1_macro, alc_accuracy, alc_f1_macro]
tables: [wilcoxon]
figures: []
