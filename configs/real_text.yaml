extends: real_labelling.yaml # its texts and pictures alone, with a budget of 300 as well
title: "Few labels on texts and pictures: DoubtCover against random labels, Margin and DropQuery"

protocol:
  name: active_learning
  budgets: [50, 100, 200, 300, 400]
  folds: 3
  max_rows: 4000
  max_test_rows: 5000

datasets: [banking77-tail, sms-spam, nagtegaal, kitchenham, fashion-mnist-tail]

methods:
  - name: Random
    learners:
      - &logistic
        name: Logistic # an embedding needs a stronger penalty than a table
        class: "sklearn.linear_model:LogisticRegression"
        params: {class_weight: balanced, C: 0.01, max_iter: 1000}
      - BalancedBlend
  - {name: Margin, learners: [*logistic, BalancedBlend]}
  - name: DropQuery
    class: "alcs_cdtm.selection.peers:ActiveMLStrategy"
    params: {strategy: "skactiveml.pool:DropQuery", batch_size: 12, estimator: *logistic}
    learners: [*logistic, BalancedBlend]
  - {name: DoubtCover, learners: [BalancedBlend]}

control: DoubtCover + BalancedBlend
metrics: [balanced_accuracy]
figures: [curves]
