solver: glm
title: Calls to a help desk, one gradient step
data: |
  id  outages  calls
  A   0        1
  B   1        3
  C   3        6
family: poisson
weights: [0.5, 0.3]
rate: 0.02
query: {outages: 2}
