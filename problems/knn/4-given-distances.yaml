solver: knn
title: From distances alone
question: These are the distances from a new moth to six known ones. Classify it.
distances: [7, 2, 5, 3, 10, 6]
labels: [hawk, tiger, hawk, tiger, tiger, hawk]
k: 5
weighting: inverse-linear
