extends: cdtm_table2.yaml
title: "CDTM paper, Table 3: G-mean with an ELM"
protocol: {name: thresholding, learners: [ELM]}
