solver: dbscan
title: Faulty lamps along a street
points: {A: 1, B: 2, C: 4, D: 9, E: 13, F: 14, G: 15}
metric: manhattan
eps: 2
min_points: 3
