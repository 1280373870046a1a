solver: bagging
title: Will the student pass?
data: |
  id  hours  Passes
  A   1      no
  B   3      no
  C   4      yes
  D   6      no
  E   8      yes
  F   9      yes
learner: {solver: tree, max_depth: 1}
samples:
  - [A, A, B, C, E, E]
  - [A, B, D, D, F, F]
  - [B, C, C, C, E, F]
query: {hours: 5}
