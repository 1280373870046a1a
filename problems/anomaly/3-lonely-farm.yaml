solver: anomaly
title: Which farm is far from its second-nearest neighbour?
points: {A: [1, 1], B: [2, 1], C: [1, 3], D: [4, 2], E: [8, 7]}
method: knn
k: 2
metric: manhattan
