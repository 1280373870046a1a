solver: svm
title: Slack under a given boundary
data: |
  id  x1  x2  y
  A   4   4   +1
  B   2   3   +1
  C   1   1   +1
  D   0   2   -1
  E   3   1   -1
w: [0.5, 0.5]
b: -2
c: 2
