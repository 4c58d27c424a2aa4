title: "How soon DoubtCover and BalancedCover find every class"
notes:
  - Both were developed on these datasets, so expect a smaller lead on others.

protocol: {name: coverage, scale: standard, folds: 5, repeats: 1, max_rows: 1500, max_queries: 200}

datasets: [glass, ecoli, wine, pendigits, yeast, page-blocks, newthyroid, dermatology, segment,
           balance, telco, stroke, nass-cds, lending-club, mlc-churn, attrition, hpc,
           credit-default, mammography, annthyroid, wilt, campaign, aloi]

methods: [Random, BalancedCover, DoubtCover]
control: DoubtCover
metrics: [mnic, dcc]
tables: [overview, scores]
figures: []
