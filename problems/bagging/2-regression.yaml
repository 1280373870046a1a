solver: bagging
title: Three stumps guess a taxi fare
data: |
  id  km  fare
  A   1   6
  B   3   9
  C   5   15
  D   8   18
  E   10  27
learner: {solver: tree, task: regress, max_depth: 1}
samples:
  - [A, A, B, C, D]
  - [B, B, C, E, E]
  - [A, C, D, D, E]
query: {km: 6}
