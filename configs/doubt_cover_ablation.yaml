extends: real_prediction.yaml # its thirteen tables
title: "DoubtCover against its opening alone, and BalancedBlend without the pool"

# The folds of real_labelling.
protocol: {name: active_learning, budgets: [100, 400], folds: 3, max_rows: 4000, max_test_rows: 5000}

methods:
  - {name: BalancedCover, learners: [BalancedBlend]}
  - name: DoubtCover
    learners:
      - {name: BalancedBlend without the pool, steps: [BalancedBlend]} # a pipeline gets no pool
      - BalancedBlend

control: DoubtCover + BalancedBlend
metrics: [balanced_accuracy]
tables: [overview, scores]
figures: []
