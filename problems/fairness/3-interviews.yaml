solver: fairness
title: Who is called to interview?
group:     [X, X, X, X, X, X, Y, Y, Y, Y, Y, Y]
actual:    [1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0]
predicted: [1, 1, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0]
tolerance: 1/10
