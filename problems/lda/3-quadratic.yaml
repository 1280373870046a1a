solver: lda
title: A steady machine and a worn one (QDA)
question: The worn machine's parts vary more. Which machine made a part of length 6 and mass 5?
data: |
  length  mass  machine
  4       4     steady
  5       6     steady
  6       5     steady
  3       3     worn
  9       3     worn
  4       9     worn
  8       9     worn
covariance: per-class
query: [6, 5]
