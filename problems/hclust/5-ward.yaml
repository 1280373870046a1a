solver: hclust
title: Ward's method on five market stalls
points: {A: [0, 0], B: [2, 0], C: [1, 3], D: [7, 2], E: [8, 5]}
linkage: ward
k: 2
