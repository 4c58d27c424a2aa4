# Write its data first: python -m scripts.ablation_data
title: "Few labels on texts, with TF-IDF and no sentence model"
notes:
  - Our methods were developed on these sets, so expect a smaller lead on others.

# The folds of real_text.
protocol: {name: active_learning, budgets: [100, 300], folds: 3, max_rows: 4000, max_test_rows: 5000}
datasets:
  - {path: ../results/data/texts/, label: label, encoder: tfidf}

methods:
  - name: Random
    learners:
      - name: Logistic
        class: "sklearn.linear_model:LogisticRegression"
        params: {class_weight: balanced, C: 0.01, max_iter: 1000}
      - BalancedBlend
  - {name: DoubtCover, learners: [BalancedBlend]}

control: DoubtCover + BalancedBlend
metrics: [balanced_accuracy]
tables: [overview, scores]
figures: []
