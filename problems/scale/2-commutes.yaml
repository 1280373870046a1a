solver: scale
title: How unusual is a 41-minute commute?
data: |
  ID   minutes
  Mon  22
  Tue  28
  Wed  30
  Thu  26
  Fri  34
method: zscore
variance: population
query:
  today: [41]
