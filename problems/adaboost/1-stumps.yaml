solver: adaboost
title: Three stumps do what no one stump can
data: |
  id  hour  Busy
  A   7     yes
  B   9     yes
  C   11    no
  D   15    no
  E   17    yes
  F   21    no
rounds: 3
query: {hour: 18}
