solver: vote
title: Three apps name the tree
predictions:
  - [oak, ash, ash, oak, elm]
  - [ash, ash, elm, elm, oak]
  - [elm, oak, elm, oak, ash]
model_weights: [0.5, 0.3, 0.4]
actual: [oak, ash, elm, oak, ash]
