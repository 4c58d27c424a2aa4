# Lu, Li and Lin, "Re-benchmarking pool-based active learning for binary classification"
# (arXiv 2306.08954). All 26 datasets take days of CPU; `make ntu` runs the 12 smallest.
title: "The NTU benchmark of pool-based active learning"
notes:
  - AUBC is the benchmark's own area. It divides the Q - 1 trapezoids of Q queries by Q, so it lies
    below the curve's mean height, by 0.02 on the smallest set.

protocol:
  name: active_learning
  test_size: 0.4
  repeats: 100
  start_labels: 20
  budgets: all
  learners: [{name: SVC, class: "sklearn.svm:SVC", params: {gamma: auto}}]

datasets: # the smallest first
  - {name: appendicitis, builtin: ntu-appendicitis}
  - {name: parkinsons, builtin: ntu-parkinsons}
  - {name: sonar, builtin: ntu-sonar}
  - {name: ex8b, builtin: ntu-ex8b}
  - {name: heart, builtin: ntu-heart}
  - {name: haberman, builtin: ntu-haberman}
  - {name: ionosphere, builtin: ntu-ionosphere}
  - {name: clean1, builtin: ntu-clean1}
  - {name: breast, builtin: ntu-breast}
  - {name: wdbc, builtin: ntu-wdbc}
  - {name: australian, builtin: ntu-australian}
  - {name: ex8a, builtin: ntu-ex8a}
  - {name: diabetes, builtin: ntu-diabetes}
  - {name: mammographic, builtin: ntu-mammographic}
  - {name: tic, builtin: ntu-tic}
  - {name: gcloudb, builtin: ntu-gcloudb}
  - {name: gcloudub, builtin: ntu-gcloudub}
  - {name: german, builtin: ntu-german}
  - {name: splice, builtin: ntu-splice}
  - {name: checkerboard, builtin: ntu-checkerboard}
  - {name: spambase, builtin: ntu-spambase, repeats: 10}
  - {name: banana, builtin: ntu-banana, repeats: 10}
  - {name: phoneme, builtin: ntu-phoneme, repeats: 10}
  - {name: ringnorm, builtin: ntu-ringnorm, repeats: 10}
  - {name: twonorm, builtin: ntu-twonorm, repeats: 10}
  - {name: phishing, builtin: ntu-phishing, repeats: 10}

methods: [{name: Uniform, class: Random}, US-C, US-NC, QBC, Core-Set, Hier]
control: Uniform
metrics: [aubc]

# The summary table of github.com/ariapoy/active-learning-benchmark (MIT), at commit de27ca9.
published: published/ntu.csv
tolerance: {US-C: 0.002, Core-Set: 0.002, "*": 3 se} # the first two draw no random numbers
