solver: cv
title: Three folds for a nearest neighbour
question: Estimate the accuracy of 1-NN by 3-fold cross-validation.
data: |
  ID  hours  Passes
  A   1      no
  B   9      yes
  C   4      no
  D   12     yes
  E   2      no
  F   5      yes
  G   10     yes
learner: {solver: knn, k: 1, metric: manhattan}
folds: 3
