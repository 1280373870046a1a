solver: backprop
title: One update of a 2-2-1 network
question: Make one backpropagation update for this example.
input: [1, 2]
expected: [1]
layers:
  - weights: [[0.3, -0.2], [0.5, 0.4]]
    bias: [0.2, -0.6]
    activation: sigmoid
  - weights: [[0.7, -0.9]]
    bias: [0.1]
    activation: sigmoid
rate: 0.5
