solver: layers
title: A convolutional network for colour images
input: [32, 32, 3]
layers:
  - {type: conv, filters: 8, size: 3, padding: 1}
  - {type: pool, size: 2}
  - {type: conv, filters: 12, size: 5, stride: 2}
  - {type: flatten}
  - {type: dense, units: 10}
