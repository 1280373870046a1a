solver: nsc
title: Three teas of unequal numbers
data: |
  tannin  sugar  acid  tea
  1       5      3     white
  3       7      5     white
  4       1      4     green
  5       2      6     green
  6       3      2     green
  10      3      4     black
  12      5      6     black
threshold: 0.8
s0: 1
query: [7, 3, 5]
