solver: stacking
title: A line blends a stump and a nearest neighbour
data: |
  id  km  fare
  A   1   4
  B   3   8
  C   4   10
  D   8   16
  E   10  22
  F   13  24
learners:
  - {solver: tree, task: regress, max_depth: 1}
  - {solver: knn, k: 1, task: regress}
meta: {solver: linreg}
folds: [[A, D], [B, E], [C, F]]
query: {km: 7}
