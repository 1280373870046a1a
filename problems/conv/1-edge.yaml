solver: conv
title: A kernel that finds an edge
question: The image is bright on the left and dark on the right. Find the feature map, which should peak at the edge.
input:
  - [5, 4, 1, 0]
  - [6, 5, 0, 1]
  - [5, 6, 1, 1]
kernel:
  - [1, -1]
  - [1, -1]
