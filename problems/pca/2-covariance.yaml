solver: pca
title: From a covariance matrix
question: Find the components. What share of the variance do the first two keep?
covariance_matrix:
  - [5, 2, 0]
  - [2, 2, 0]
  - [0, 0, 3]
components: 2
