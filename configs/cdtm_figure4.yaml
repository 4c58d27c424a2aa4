title: "CDTM paper, Figure 4: one threshold against one per cluster"
notes:
  - Our text of the CDTM paper has neither this figure nor its data, so both are our own.
tables: []
figures: [boundaries]
