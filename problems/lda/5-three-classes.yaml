solver: lda
title: Three grains with one covariance
means:
  oat: [1, 1]
  rye: [4, 1]
  wheat: [1, 4]
covariance_matrix:
  - [2, 1]
  - [1, 2]
priors: {oat: 1/4, rye: 1/4, wheat: 1/2}
query: {length: 3, width: 3}
