title: "Many labels: BalancedBlend against stock models on real tables"
notes:
  - >-
    Our methods were developed on these tables, so expect a smaller lead on others. The stock
    models' settings were chosen on them too.

protocol: {name: thresholding, folds: 3, repeats: 1, max_rows: 6000, max_test_rows: 10000}

datasets: [telco, stroke, nass-cds, lending-club, mlc-churn, attrition, hpc, credit-default,
           mammography, annthyroid, wilt, campaign, aloi]

methods:
  - name: Weighted logistic
    class: "sklearn.linear_model:LogisticRegression"
    params: {class_weight: balanced, C: 10, max_iter: 2000}
  - name: Balanced forest
    class: "imblearn.ensemble:BalancedRandomForestClassifier"
    params: {min_samples_leaf: 3}
  - name: RUSBoost
    class: "imblearn.ensemble:RUSBoostClassifier"
    params:
      estimator: {class: "sklearn.tree:DecisionTreeClassifier", params: {max_depth: 10}}
      n_estimators: 100
      learning_rate: 0.02
    per_dataset:
      aloi: {sampling_strategy: 0.5} # at parity it can refuse a first tree as worse than random
  - name: EasyEnsemble
    class: "imblearn.ensemble:EasyEnsembleClassifier"
    params:
      estimator:
        class: "sklearn.ensemble:AdaBoostClassifier"
        params:
          estimator: {class: "sklearn.tree:DecisionTreeClassifier", params: {max_depth: 3}}
          learning_rate: 0.5
  - name: SMOTE with boosting
    steps:
      - "imblearn.over_sampling:SMOTE"
      - {name: trees, class: "lightgbm:LGBMClassifier", params: {n_jobs: 1, verbose: -1}}
    tune: {trees__num_leaves: [2, 4, 15], trees__n_estimators: [25, 100]}
  - name: Tuned LightGBM
    class: "lightgbm:LGBMClassifier"
    params: {class_weight: balanced, n_jobs: 1, verbose: -1}
    tune: {num_leaves: [2, 4, 15], n_estimators: [25, 100, 250], min_child_samples: [20, 80]}
  - name: SVM with LocalThreshold
    class: "alcs_cdtm.thresholds:ThresholdMover"
    params: {estimator: SVM-scale, rule: LocalThreshold}
  - BalancedBlend

control: BalancedBlend
metrics: [balanced_accuracy, average_precision]
tables: [overview, scores, tests]
figures: [critical_difference]
