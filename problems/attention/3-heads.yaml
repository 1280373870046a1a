solver: attention
title: Two heads look for different things
tokens: [red, kite]
inputs:
  - [1, 0, 1, 1]
  - [1, 2, 0, 1]
heads: 2
wo: [[1, 0], [0, 1], [1, -1], [2, 0]]
