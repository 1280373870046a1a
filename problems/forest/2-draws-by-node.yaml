solver: forest
title: A fresh draw at every node
data: |
  id  Soil  Light  water  Thrives
  A   loam  sun    2      yes
  B   loam  shade  5      yes
  C   loam  shade  1      no
  D   clay  sun    3      yes
  E   clay  shade  6      no
  F   clay  sun    8      no
  G   clay  shade  4      no
learner: {solver: tree, max_depth: 2}
samples:
  - [A, B, B, D, E, F, F]
  - [A, A, B, C, D, G, G]
  - [B, C, D, D, E, F, G]
draws:
  - {root: [Soil, Light], Soil=clay: [Light, water]}
  - {root: [Light, water], Light=shade: [Soil, water]}
  - [Light, water]
query: {Soil: loam, Light: sun, water: 3}
