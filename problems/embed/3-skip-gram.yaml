solver: embed
title: One skip-gram update
vectors:
  bees: [0.2, 0.6]
  make: [1, -0.5]
  honey: [-0.4, 0.3]
output_vectors:
  bees: [0.5, 0.2]
  make: [0.1, 0.6]
  honey: [-0.3, -0.8]
centre: make
context: honey
rate: 0.5
