solver: logreg
title: From weights to a probability
weights: [0.2, 0.3, -2.2, 3.3, -0.2]
query: [1, 0, 1, 5]
