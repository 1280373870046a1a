solver: rnn
title: Predicting the next letter
question: >-
  The letters a and b are coded as (1, 0) and (0, 1). The network reads a, b and should predict b, a.
  Find the loss and its gradients through time.
inputs:
  - [1, 0]
  - [0, 1]
wx: [[0.6, -0.4], [0.1, 0.7]]
wh: [[0.3, 0.5], [-0.2, 0.4]]
output:
  weights: [[-0.5, 1], [0.5, -0.5]]
  activation: softmax
expected:
  - [0, 1]
  - [1, 0]
