solver: active
title: Three strategies, three different photos
names: [A, B, C, D]
classes: [cat, dog, fox, hare]
probabilities:
  - [0.48, 0.47, 0.05, 0]
  - [0.4, 0.3, 0.3, 0]
  - [0.5, 0.2, 0.15, 0.15]
  - [0.05, 0.85, 0.05, 0.05]
strategy: all
