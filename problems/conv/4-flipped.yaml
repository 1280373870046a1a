solver: conv
title: A true convolution with a dilated kernel
input:
  - [1, 3, 0, 2]
  - [4, 1, 2, 0]
  - [0, 2, 5, 1]
  - [3, 0, 1, 4]
kernel:
  - [1, 2]
  - [0, -1]
flip: true
dilation: 2
