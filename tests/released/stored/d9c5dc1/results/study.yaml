protocol: {name: thresholding, folds: 2, repeats: 1, learners: [SVM-scale]}
datasets: [haberman, glass1]
methods: [Baseline, ODOC]
figures: []
