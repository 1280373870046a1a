solver: transformer
title: Two words through an encoder block
tokens: [time, flies]
inputs:
  - [1, -1, 0, 1]
  - [0, 1, 1, -1]
base: 100
feed_forward:
  - {weights: [[1, 0, -1, 0], [0, 1, 1, -1]], bias: [0, 0.5], activation: relu}
  - {weights: [[0, 1], [1, 0], [-1, 0], [0, 0.5]], bias: [0, 0, 1, 0], activation: linear}
