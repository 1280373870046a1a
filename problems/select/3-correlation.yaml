solver: select
title: A negative correlation can be the best
data: |
  id  age  gears  price
  A   1    7      9
  B   2    3      8
  C   4    6      5
  D   5    4      2
method: correlation
keep: 1
