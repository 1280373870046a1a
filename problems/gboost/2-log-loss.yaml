solver: gboost
title: Will the customer come back?
data: |
  id  visits  Returns
  A   1       no
  B   2       yes
  C   3       no
  D   5       yes
  E   7       yes
loss: log
rounds: 2
rate: 0.8
query: {visits: 6}
