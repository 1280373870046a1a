solver: distance
title: How alike are two directions?
points:
  A: [3, 4]
  B: [1, 2]
metric: cosine
