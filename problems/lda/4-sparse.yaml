solver: lda
title: Sparse LDA drops a weak feature
means:
  sick: [5, 3, 2]
  well: [1, 2, 4]
covariance_matrix:
  - [2, 1, 0]
  - [1, 2, 0]
  - [0, 0, 1]
l1: 1
query: [4, 1, 3]
