solver: linreg
title: Ice creams sold against hours of sun
data: |
  day  sun  sold
  Mon  1    4
  Tue  2    5
  Wed  4    10
  Thu  5    11
id: day
query: {sun: 6}
