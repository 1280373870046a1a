solver: linreg
title: Collinear columns, without and with ridge
data: |
  id  bikes  wheels  minutes
  A   1      2       9
  B   2      4       14
  C   3      6       23
  D   4      8       26
query: {bikes: 5, wheels: 10}
parts:
  a: {question: Try to fit the repair time by least squares.}
  b: {question: Fit it again with a ridge penalty of 5., l2: 5}
