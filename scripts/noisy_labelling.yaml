# Write its data first: python -m scripts.ablation_data
title: "Few labels on noisy tables of categories"
notes:
  - Our methods were developed on similar tables, so expect a smaller lead on others.

protocol: {name: active_learning, budgets: [100, 400], folds: 3, max_rows: 3000, max_test_rows: 3000}
datasets: [../results/data/noisy/]

methods:
  - name: Random
    learners: # those of real_labelling
      - name: Logistic
        class: "sklearn.linear_model:LogisticRegression"
        params: {class_weight: balanced, max_iter: 1000}
      - {name: Forest, class: "imblearn.ensemble:BalancedRandomForestClassifier"}
      - name: Boosting
        class: "lightgbm:LGBMClassifier"
        params: {class_weight: balanced, num_leaves: 2, n_estimators: 30, min_child_samples: 10,
                 n_jobs: 1, verbose: -1}
      - BalancedBlend
  - {name: BalancedCover, learners: [BalancedBlend]}
  - {name: DoubtCover, learners: [BalancedBlend]}

control: DoubtCover + BalancedBlend
metrics: [balanced_accuracy]
tables: [overview, scores]
figures: []
