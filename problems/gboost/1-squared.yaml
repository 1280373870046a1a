solver: gboost
title: Two stumps guess a plant's height
data: |
  id  weeks  height
  A   1      4
  B   2      8
  C   4      18
  D   6      26
rounds: 2
rate: 0.5
query: {weeks: 5.5}
