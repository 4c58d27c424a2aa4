extends: table5.yaml # the protocols of Tables 2 to 4
title: "The ALCS paper's printed cells and tests among our results over 20 seeds"
seeds: 20
tables: [alcs_seeds]
figures: [alcs_seeds]
published: null
