solver: pool
title: Keeping the strongest responses
input:
  - [3, 7, 0, 2]
  - [1, 4, 5, 1]
  - [8, 2, 3, 3]
  - [0, 6, 9, 4]
size: 2
