solver: anomaly
title: A tight cluster and a loose one
points: {A: 1, B: 2, C: 3, D: 2, E: 7, F: 20, G: 26, H: 35}
method: cluster
centroids: [A, H]
metric: manhattan
