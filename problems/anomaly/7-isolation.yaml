solver: anomaly
title: Two isolation trees over five payments
data: |
  id  amount  hour
  A   12      9
  B   15      11
  C   18      14
  D   22      13
  E   90      3
method: isolation
trees:
  - {feature: amount, threshold: 50, left: {feature: hour, threshold: 10}}
  - {feature: hour, threshold: 12, left: {feature: amount, threshold: 40}}
threshold: 0.6
