title: "ALCS paper, Figure 2: how many candidates a cluster gets"
tables: []
figures: [gamma_criteria]
