solver: pca
title: From singular values
question: What share of the variance does each component explain?
singular_values: [8, 5, 3, 1]
