solver: selftrain
title: Three seedlings without a label
data: |
  ID  Soil  Light  Thrives
  A   loam  sun    yes
  B   loam  shade  yes
  C   clay  shade  no
  D   clay  shade  no
  E   loam  sun    ?
  F   sand  sun    ?
  G   sand  shade  ?
learner:
  solver: nb
  smoothing: laplace
threshold: 0.75
