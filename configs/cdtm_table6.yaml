extends: cdtm_table2.yaml
title: "CDTM paper, Table 6: running time with an SVM"
metrics: [total_seconds, seconds]
figures: []
