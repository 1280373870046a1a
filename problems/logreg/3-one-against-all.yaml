solver: logreg
title: Three ways to travel, one against all
data: |
  id  km  bags  Travel
  A   1   0     walk
  B   4   0     bike
  C   3   3     bus
rate: 0.1
query: {km: 2, bags: 3}
