extends: table2.yaml
title: "ALCS paper, Figure 3: classes found from L to 5L labels"
metrics: [dcc]
figures: [curves]
published: null # the paper gives these curves as pictures only
