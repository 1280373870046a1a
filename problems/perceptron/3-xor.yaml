solver: perceptron
title: XOR on top of AND and OR
question: Unit h1 is AND and unit h2 is OR. Train a perceptron on their outputs to give XOR.
data: |
  ID  p  q  xor
  A   1  0  1
  B   0  1  1
  C   1  1  0
  D   0  0  0
hidden:
  - [0.6, 0.4, 0.4]
  - [0.2, 0.4, 0.4]
bias_input: -1
rate: 0.1
