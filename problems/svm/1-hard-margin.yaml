solver: svm
title: The widest margin between four points
data: |
  id  x1  x2  y
  A   1   2   -1
  B   0   1   -1
  C   3   4   +1
  D   5   3   +1
query: [4, 2]
