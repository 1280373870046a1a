solver: vote
title: Three forecasts of the temperature
task: regress
predictions:
  - [18, 21, 15]
  - [22, 26, 13]
  - [23, 22, 20]
model_weights: [2, 1, 1]
actual: [20, 23, 16]
