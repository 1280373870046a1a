solver: backprop
title: ReLU, softmax and cross-entropy
question: The example is of the second class. Find the gradient of the loss by every weight.
input: [2, 1]
expected: [0, 1]
layers:
  - weights: [[0.5, 0.3], [-0.4, 0.2]]
    bias: [0.2, 0.1]
    activation: relu
  - weights: [[0.6, -0.3], [-0.2, 0.8]]
    bias: [0, 0.5]
    activation: softmax
loss: cross-entropy
delta_sign: output-minus-target
