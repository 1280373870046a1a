solver: pca
title: Five leaves, two measurements
question: Find the principal components, and project the leaves onto the first.
data: |
  ID  length  width
  A   2       3
  B   5       7
  C   6       5
  D   7       3
  E   10      7
components: 1
