solver: anomaly
title: Odd for its own street, though not for the countryside
points: {A: 2, B: 1, C: 3, D: 8, E: 20, F: 27, G: 35}
method: lof
k: 2
metric: manhattan
threshold: 2
