solver: layers
title: Counting the weights of a small network
input: 8
layers:
  - {type: dense, units: 5}
  - {type: dense, units: 3}
