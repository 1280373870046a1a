solver: clustereval
title: Two groups of houses along a lane
points: {A: 1, B: 3, C: 7, D: 9, E: 14}
clusters: [[A, B], [C, D, E]]
metric: manhattan
