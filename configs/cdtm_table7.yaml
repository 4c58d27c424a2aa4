extends: cdtm_table3.yaml
title: "CDTM paper, Table 7: running time with an ELM"
metrics: [total_seconds, seconds]
figures: []
