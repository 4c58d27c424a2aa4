extends: cdtm_table2.yaml
title: "CDTM paper, Table 4: Friedman and Holm tests with an SVM"
tables: [tests]
figures: []
