solver: svm
title: Regression with a tube
data: |
  km  fare
  1   3.2
  2   6
  3   6.5
  4   7.5
task: regress
w: [2]
b: 1
tube: 0.5
c: 3
