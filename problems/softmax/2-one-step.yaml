solver: softmax
title: One gradient step with three classes
data: |
  id  sweet  sour  Fruit
  A   2      1     plum
  B   0      3     lime
  C   1      0     pear
weights:
  - [0, 0.4, 0.1]
  - [-0.2, -0.3, 0.5]
  - [0.3, 0.1, -0.4]
rate: 0.2
query: {sweet: 1, sour: 2}
