solver: knn
title: One near neighbour outvotes two
question: Classify the tune, weighting each neighbour by the inverse of its distance.
data: |
  ID  tempo  volume  Style
  A   5      3       folk
  B   8      5       rock
  C   3      7       rock
  D   1      1       folk
  E   9      9       rock
query: [5, 4]
k: 3
metric: manhattan
weighting: inverse
