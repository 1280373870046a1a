solver: conv
title: Padding, a stride and a ReLU
input:
  - [2, 0, 3, 1]
  - [1, 4, 0, 2]
  - [3, 1, 5, 0]
  - [0, 2, 1, 4]
kernel:
  - [0, 1, 0]
  - [2, 1, -1]
  - [-1, 2, 1]
bias: -3
padding: 1
stride: 2
activation: relu
