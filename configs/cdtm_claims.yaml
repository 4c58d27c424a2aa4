extends: cdtm_table2.yaml
title: The CDTM paper's claims, over five seeds
protocols:
  - {name: thresholding, learners: [SVM, ELM], seed: 0}
  - {name: thresholding, learners: [SVM, ELM], seed: 1}
  - {name: thresholding, learners: [SVM, ELM], seed: 2}
  - {name: thresholding, learners: [SVM, ELM], seed: 3}
  - {name: thresholding, learners: [SVM, ELM], seed: 4}
tables: [cdtm_claims]
figures: []
published: null
