solver: adaboost
title: The models are given
actual: [+1, +1, -1, -1, +1]
predictions:
  - [+1, +1, -1, -1, -1]
  - [-1, +1, +1, -1, +1]
  - [+1, -1, -1, -1, +1]
