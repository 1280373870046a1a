solver: kmeans
title: How many clusters?
question: Find three clusters, starting farthest-first. Does the elbow bear out k = 3?
points:
  A: [0, 0]
  B: [2, 0]
  C: [9, 1]
  D: [9, 4]
  E: [1, 8]
  F: [3, 8]
k: 3
centroids: farthest-first
metric: manhattan
elbow: [1, 2, 3, 4]
