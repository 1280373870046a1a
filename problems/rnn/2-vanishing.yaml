solver: rnn
title: A gradient that vanishes
question: >-
  The network sees a 1 and then five 0s, and should still hold 0.7 at the end. Find the loss and its gradients.
  How much of the gradient reaches the first step?
inputs: [1, 0, 0, 0, 0, 0]
wx: [[1]]
wh: [[0.4]]
expected: [0.7]
