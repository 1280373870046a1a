solver: forest
title: A regression forest drawn from a seed
data: |
  id  rooms  age  km  rent
  A   1      40   9   5.5
  B   2      25   7   7
  C   2      5    2   10.5
  D   3      30   8   9
  E   4      10   4   14
  F   5      20   3   16.5
learner: {solver: tree, max_depth: 1}
models: 4
max_features: 2
seed: 1
query: {rooms: 3, age: 15, km: 5}
