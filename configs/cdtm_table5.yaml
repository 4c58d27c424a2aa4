extends: cdtm_table3.yaml
title: "CDTM paper, Table 5: Friedman and Holm tests with an ELM"
tables: [tests]
figures: []
