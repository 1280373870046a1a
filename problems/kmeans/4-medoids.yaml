solver: kmeans
title: Medoids resist an outlier
question: Cluster the waiting times around two medoids, starting from A and D.
data: |
  ID  minutes
  A   1
  B   2
  C   4
  D   10
  E   13
  F   30
centroids: [A, D]
centre: medoid
metric: manhattan
