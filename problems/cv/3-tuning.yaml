solver: cv
title: Choosing k on stratified folds
question: Is k = 1 or k = 3 better? How many models are trained in all?
data: |
  ID  grams  Ripe
  A   10     no
  B   13     no
  C   17     no
  D   18     yes
  E   25     yes
  F   29     yes
  G   31     yes
  H   12     no
  I   34     yes
learner: {solver: knn, metric: manhattan}
folds: 3
stratify: true
tune: {k: [1, 3]}
