# Write its data first: python -m scripts.ablation_data
title: "Many labels on noisy tables of categories"
notes:
  - BalancedBlend was developed on similar tables, so expect a smaller lead on others.

protocol: {name: thresholding, folds: 3, repeats: 1, max_rows: 6000, max_test_rows: 3000}
datasets: [../results/data/noisy/]

methods:
  - name: Weighted logistic
    class: "sklearn.linear_model:LogisticRegression"
    params: {class_weight: balanced, max_iter: 1000}
  - name: Weighted boosting
    class: "lightgbm:LGBMClassifier"
    params: {class_weight: balanced, num_leaves: 6, n_estimators: 60, min_child_samples: 10,
             n_jobs: 1, verbose: -1}
  - BalancedBlend

control: BalancedBlend
metrics: [balanced_accuracy, average_precision]
tables: [overview, scores]
figures: []
