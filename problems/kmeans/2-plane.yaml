solver: kmeans
title: Six points in a plane
question: Run k-means from the two centroids given until nothing moves.
points:
  A: [1, 1]
  B: [2, 3]
  C: [3, 2]
  D: [6, 5]
  E: [7, 8]
  F: [8, 5]
centroids: [[1, 2], [4, 2]]
