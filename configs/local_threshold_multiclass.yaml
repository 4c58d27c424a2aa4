title: "More than two classes: LocalThreshold against its neighbours alone and a global threshold"
notes:
  - LocalThreshold was developed on most of these datasets, so expect a smaller lead on others.

# The folds of cdtm_multiclass.
protocol: {name: thresholding, folds: 5, repeats: 2, max_rows: 2000, learners: [SVM-scale, ELM]}
pooled: true # Ecoli's smallest classes have two rows
datasets: [glass, ecoli, wine, robot, pendigits, yeast, page-blocks, newthyroid, dermatology,
           segment, balance]

methods: [Sweep, NeighborScore, LocalThreshold]
control: LocalThreshold
metrics: [g_mean, balanced_accuracy]
tables: [overview, scores]
figures: []
