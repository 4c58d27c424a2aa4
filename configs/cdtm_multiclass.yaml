title: CDTM with more than two classes
notes:
  - The CDTM paper has two classes. This extension is ours, and no number here is a published one.
protocol: {name: thresholding, folds: 5, repeats: 2, max_rows: 2000, learners: [SVM-scale, ELM]}
pooled: true # Ecoli's smallest classes have two rows
datasets: [glass, ecoli, wine, robot, pendigits, yeast, page-blocks, newthyroid, dermatology,
           segment, balance]
methods:
  - Baseline
  # With one seed for their swarms, the two differ only where CDTM finds clusters.
  - {name: ODOC, params: {random_state: 0}}
  - {name: CDTM, params: {random_state: 0}}
  - LocalThreshold
control: CDTM
metrics: [g_mean, balanced_accuracy]
tables: [overview, scores, tests]
figures: []
