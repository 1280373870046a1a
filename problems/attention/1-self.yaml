solver: attention
title: Two words attend to each other
tokens: [river, bank]
inputs:
  - [1, 0]
  - [1, 1]
wq: [[1, 0], [1, 2]]
wk: [[1, 1], [-1, 0]]
wv: [[2, 0], [1, 3]]
