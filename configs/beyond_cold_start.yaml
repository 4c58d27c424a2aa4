title: "Cold start: BalancedCover against the ALCS paper's methods and today's peers"
notes:
  - >-
    Every method has one setting for all datasets. BalancedCover and ALCS's default K were
    developed on these datasets, so expect a smaller lead on others.
  - >-
    BalancedCover standardises the columns itself, which favours it on raw features. KMeans and
    TypiClust choose a fresh batch for each budget, which favours them.

# Pools are cut to 1,300 rows, so that the peers that hold an n × n matrix finish in minutes.
# MNIC is not shown, so `max_queries: 1` asks for no row beyond the 5L that DCC needs.
protocols:
  - {name: coverage, scale: none, folds: 5, repeats: 1, max_rows: 1300, max_queries: 1}
  - {name: classification, scale: none, folds: 5, max_rows: 1300}
  - {name: coverage, scale: standard, folds: 5, repeats: 1, max_rows: 1300, max_queries: 1}
  - {name: classification, scale: standard, folds: 5, max_rows: 1300}

datasets: [glass, ecoli, jain, r15, aggregation, wine, robot, electrical, pendigits,
           yeast, page-blocks, newthyroid, dermatology, segment, balance]

methods: [Random, HSAL, ALEC, MAED, FISTA-LOCP, ALCS, KMeans, TED, RRSS,
          TypiClust, MaxHerding, CoreSet, ProbCover, BalancedCover]

control: BalancedCover
metrics: [dcc, f1_macro]
tables: [scores, tests]
figures: [critical_difference]
