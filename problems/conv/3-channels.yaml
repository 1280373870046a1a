solver: conv
title: Two channels in, two feature maps out
input:
  - [[1, 0, 2], [3, 1, 0], [0, 2, 1]]
  - [[2, 1, 0], [0, 4, 1], [1, 0, 3]]
kernels:
  - [[[1, 0], [2, -1]], [[0, 1], [1, 2]]]
  - [[[-1, 1], [0, 2]], [[2, 0], [1, -1]]]
bias: [1, -2]
