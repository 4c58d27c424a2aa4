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
  - name: Tuned boosting
    class: "sklearn.model_selection:GridSearchCV"
    params:
      estimator:
        class: "lightgbm:LGBMClassifier"
        params: {class_weight: balanced, n_jobs: 1, verbose: -1}
      param_grid: {num_leaves: [2, 4, 15], n_estimators: [25, 100, 250]}
      scoring: balanced_accuracy
      cv: {class: "sklearn.model_selection:StratifiedKFold", params: {n_splits: 3, shuffle: true}}
  - name: SVM with LocalThreshold
    class: "alcs_cdtm.thresholds:ThresholdMover"
    params: {estimator: SVM-scale, rule: LocalThreshold}
  - BalancedBlend

control: BalancedBlend
metrics: [balanced_accuracy, average_precision]
tables: [overview, scores, tests]
figures: [critical_difference]
