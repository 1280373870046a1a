solver: rnn
title: Two readings through a two-unit network
inputs:
  - [2]
  - [-1]
h0: [0, 0]
wx: [[0.3], [-0.4]]
wh: [[0.5, -0.2], [0.7, 0.1]]
bias: [0.1, 0.2]
output:
  weights: [[2, -1]]
  bias: [0.5]
  activation: linear
