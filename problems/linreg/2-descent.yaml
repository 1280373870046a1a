solver: linreg
title: Two steps of gradient descent on taxi fares
data: |
  id  km  fare
  A   1   4
  B   2   6
  C   3   7
  D   4   10
weights: [1, 1]
rate: 0.05
epochs: 2
query: {km: 5}
