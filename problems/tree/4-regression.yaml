solver: tree
title: A regression stump
question: Make the one split that lowers the squared error most, and price a 5-year-old bicycle.
data: |
  ID  Age  Gears  Price
  A   1    yes    90
  B   2    no     70
  C   4    yes    50
  D   7    yes    40
  E   8    no     30
query: {Age: 5, Gears: no}
task: regress
max_depth: 1
