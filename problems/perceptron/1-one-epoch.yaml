solver: perceptron
title: One epoch of a perceptron
question: Train for one epoch. What is the accuracy before and after?
data: |
  ID  links  typos  spam
  A   2      1      1
  B   0      1      0
  C   1      2      1
  D   1      0      0
weights: [-0.1, -0.2, 0.2]
rate: 0.2
epochs: 1
