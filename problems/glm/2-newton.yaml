solver: glm
title: Two Newton steps for a binomial model
data: |
  id  lessons  Passed
  A   1        no
  B   2        yes
  C   3        no
  D   4        yes
  E   5        yes
family: binomial
method: newton
epochs: 2
query: {lessons: 3}
