solver: backprop
title: One batch update for two rows
question: Make one batch update, then predict the yield for a dose of 1.5.
data: |
  ID  dose  yield
  A   1     2
  B   2     1
layers:
  - weights: [[0.5], [-0.3]]
    bias: [0.1, 0.4]
    activation: tanh
  - weights: [[0.8, 0.6]]
    bias: [0.2]
    activation: linear
loss: mse
update: batch
rate: 0.1
query: 1.5
