solver: hclust
title: Splitting five recipes from the top down
names: [A, B, C, D, E]
distances:
  - [0]
  - [3, 0]
  - [7, 6, 0]
  - [12, 10, 5, 0]
  - [11, 9, 8, 4, 0]
method: divisive
k: 2
