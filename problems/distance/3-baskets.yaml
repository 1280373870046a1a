solver: distance
title: Three shopping baskets, with and without shared zeros
data: |
  ID   bread  milk  eggs  rice  tea  jam  fish
  Ana  1      1     0     0     1    0    0
  Ben  1      0     0     0     1    1    1
  Cat  0      1     0     0     0    0    0
parts:
  a:
    metric: jaccard
  b:
    metric: matching
