solver: logreg
title: One gradient step on three reviews
data: |
  id  praise  gripes  Liked
  A   3       1       yes
  B   0       2       no
  C   2       2       no
weights: [0.1, 0.5, -0.3]
rate: 0.2
query: {praise: 1, gripes: 1}
