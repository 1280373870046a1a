solver: svm
title: Three classes, one against one
data: |
  sweet  sour  fruit
  1      4     lemon
  0      5     lemon
  5      0     pear
  6      1     pear
  5      4     orange
multiclass: one-vs-one
query: [4.5, 3]
