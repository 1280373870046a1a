solver: svm
title: A quadratic kernel solves XOR
data: |
  id  x1  x2  y
  A   -1  -1  -1
  B   -1  1   +1
  C   1   -1  +1
  D   1   1   -1
kernel: poly
degree: 2
query: [2, -1]
