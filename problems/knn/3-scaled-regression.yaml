solver: knn
title: Predicting a rent, with scaling
question: Scale both features to run from 0 to 1, then predict the rent from two neighbours.
data: |
  ID  area  rooms  Rent
  A   40    1      600
  B   60    3      900
  C   70    1      750
  D   90    3      1100
  E   140   5      1600
query: {area: 65, rooms: 3}
k: 2
metric: manhattan
scale: minmax
task: regress
