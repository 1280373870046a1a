solver: dbscan
title: One tent between two camps
points: {A: [0, 1], B: [1, 0], C: [1, 2], D: [2, 1], E: [4, 1], F: [6, 1], G: [7, 0], H: [7, 2], I: [4, 5]}
eps: 2
min_points: 4
