solver: biasvar
title: Four straight lines fitted to a curve
question: >-
  Four lines were each fitted to a different sample, and predict the same three test points.
  Split their expected squared error into squared bias, variance and noise.
predictions:
  - [4, 6, 8]
  - [2, 5, 8]
  - [3, 7, 11]
  - [3, 6, 9]
actual: [5, 3, 11]
noise: 0.5
