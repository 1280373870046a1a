solver: cv
title: Leaving one out, for a number
question: Each height is predicted as the mean of its two nearest neighbours. Estimate the mean squared error.
data: |
  ID  week  Height
  A   1     2
  B   2     4
  C   4     8
  D   8     10
learner: {solver: knn, k: 2, metric: manhattan, task: regress}
method: leave-one-out
