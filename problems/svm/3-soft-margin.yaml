solver: svm
title: A soft margin gives way to a stray point
data: |
  id  hours  passed
  A   1      no
  B   2      no
  C   5      no
  D   4      yes
  E   6      yes
  F   8      yes
c: 1
query: 3
