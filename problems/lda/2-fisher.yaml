solver: lda
title: Fisher's direction for two kinds of shell
question: Find Fisher's direction and the boundary, and classify a shell of length 5 and width 3.
data: |
  length  width  kind
  5       2      razor
  6       4      razor
  7       3      razor
  2       3      cockle
  3       5      cockle
  3       3      cockle
  4       5      cockle
query: [5, 3]
