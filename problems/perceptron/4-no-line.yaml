solver: perceptron
title: When no line separates the classes
question: A lamp is lit when its two switches agree. Show that a perceptron never learns this.
data: |
  ID  up  down  lit
  A   0   0     1
  B   0   1     0
  C   1   0     0
  D   1   1     1
