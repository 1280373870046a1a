solver: pool
title: Overlapping averages, with a column left over
input:
  - [2, 5, 1, 0, 4, 7]
  - [3, 0, 6, 2, 1, 9]
  - [4, 1, 5, 8, 3, 2]
  - [0, 7, 2, 1, 6, 5]
  - [6, 3, 8, 4, 2, 1]
size: 3
stride: 2
method: average
