extends: ntu.yaml
title: "ALCS, BalancedCover and DoubtCover in the NTU benchmark, on its first 20 trials"
notes:
  - Nothing of these three was tuned on this benchmark. ALCS chooses its own K.

protocol:
  name: active_learning
  test_size: 0.4
  repeats: 20
  start_labels: 20
  budgets: all
  learners: [{name: SVC, class: "sklearn.svm:SVC", params: {gamma: auto}}]

methods:
  [{name: Uniform, class: Random}, US-C, US-NC, QBC, Core-Set, Hier, ALCS, BalancedCover, DoubtCover]
control: Uniform
metrics: [aubc]
published: null # the printed means are of 100 trials
