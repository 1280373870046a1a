solver: pca
title: Five leaves, two measurements
question: Find the principal components, and project the leaves onto the first.
data: |
  ID  length  width
  A   2       5
  B   6       2
  C   7       5
  D   10      4
  E   10      9
components: 1
