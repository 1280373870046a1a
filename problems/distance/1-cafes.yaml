solver: distance
title: Four cafés on a map
points:
  A: [1, 1]
  B: [4, 5]
  C: [6, 2]
  D: [2, 7]
metric: euclidean
