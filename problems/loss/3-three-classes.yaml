solver: loss
title: Categorical cross-entropy in bits
classes: [owl, hawk, crow]
actual: [owl, crow, hawk]
probabilities:
  - [0.5, 0.25, 0.25]
  - [0.1, 0.1, 0.8]
  - [0.6, 0.25, 0.15]
log_base: 2
