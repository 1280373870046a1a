solver: select
title: Recursive elimination with a linear model
data: |
  id  water  shade  feed  height
  A   0      1      1     3
  B   1      0      2     11
  C   2      2      0     5
  D   1      2      2     4
  E   2      1      1     10
method: rfe
learner: {solver: linreg}
keep: 1
