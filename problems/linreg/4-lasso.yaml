solver: linreg
title: The lasso drops a weak feature
data: |
  id  water  music  height
  A   1      0      5
  B   2      2      9
  C   3      1      10
  D   4      1      13
  E   5      1      18
l1: 4
query: {water: 6, music: 2}
