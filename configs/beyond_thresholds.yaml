extends: cdtm_table2.yaml
title: "Thresholds: LocalThreshold against the CDTM paper's rules and today's peers"
notes:
  - >-
    NeighborScore is LocalThreshold's control: its neighbour score with no classifier. Both were
    developed on these datasets, so expect a smaller lead on others.
protocol: {name: thresholding, folds: 5, repeats: 2, learners: [SVM, SVM-scale, ELM]}
methods: [Baseline, THR, OTHR, ODOC, CDTM, Sweep, TunedThreshold, ClassWeight, SMOTE,
          NeighborScore, LocalThreshold]
control: LocalThreshold
tables: [scores, tests]
published: null
