solver: nsc
title: One marker matters, the other does not
data: |
  iron  salt  water
  1     3     spring
  3     5     spring
  9     6     well
  11    4     well
threshold: 1
query: [5, 6]
