extends: real_prediction.yaml
title: "Few labels: DoubtCover with BalancedBlend against other ways to label and train"

protocol:
  name: active_learning
  budgets: [25, 50, 100, 200, 400]
  folds: 3
  max_rows: 4000
  max_test_rows: 5000

datasets: [telco, stroke, nass-cds, lending-club, mlc-churn, attrition, hpc, credit-default,
           mammography, annthyroid, wilt, campaign, aloi,
           banking77-tail, sms-spam, nagtegaal, kitchenham, fashion-mnist-tail]

methods:
  - name: Random
    learners:
      - &logistic
        name: Logistic
        class: "sklearn.linear_model:LogisticRegression"
        params: {class_weight: balanced, max_iter: 1000}
      - {name: Forest, class: "imblearn.ensemble:BalancedRandomForestClassifier"}
      - name: Boosting # stumps, as deeper trees do worse on so few labels
        class: "lightgbm:LGBMClassifier"
        params: {class_weight: balanced, num_leaves: 2, n_estimators: 30, min_child_samples: 10,
                 n_jobs: 1, verbose: -1}
      - BalancedBlend
  - {name: Margin, learners: [*logistic, BalancedBlend]}
  - name: DropQuery
    class: "alcs_cdtm.selection.peers:ActiveMLStrategy"
    params: {strategy: "skactiveml.pool:DropQuery", batch_size: 12, estimator: *logistic}
    learners: [*logistic, BalancedBlend]
  - name: Falcun
    class: "alcs_cdtm.selection.peers:ActiveMLStrategy"
    params: {strategy: "skactiveml.pool:Falcun", batch_size: 12, estimator: *logistic}
    learners: [*logistic, BalancedBlend]
  - name: BalancedCover
    learners:
      - name: SVM with LocalThreshold
        class: "alcs_cdtm.thresholds:ThresholdMover"
        params: {estimator: SVM-scale, rule: LocalThreshold}
  - {name: DoubtCover, learners: [BalancedBlend]}

control: DoubtCover + BalancedBlend
metrics: [balanced_accuracy]
figures: [curves]
