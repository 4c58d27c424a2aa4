extends: cdtm_table2.yaml
title: The CDTM paper's rules with an SVM whose kernel width suits the data
protocol: {name: thresholding, learners: [SVM-scale]}
published: null
