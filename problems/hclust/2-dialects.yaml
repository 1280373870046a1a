solver: hclust
title: Five dialects, by how many of 50 words differ
distances: |
  from  Bay  Cove  Dale  Fell  Glen
  Bay   0
  Cove  6    0
  Dale  9    11    0
  Fell  20   17    14    0
  Glen  22   19    13    8     0
linkage: average
k: 2
