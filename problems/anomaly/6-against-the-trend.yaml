solver: anomaly
title: Usual in each feature, but not in both together
data: |
  id  hours  mark
  A   1      2
  B   2      4
  C   3      3
  D   4      6
  E   5      5
query: {hours: 2, mark: 6}
method: mahalanobis
threshold: 2.5
