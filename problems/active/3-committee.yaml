solver: active
title: Unsure models that agree, and sure models that do not
names: [A, B, C]
classes: [oak, ash, elm]
committee:
  - [[0.4, 0.3, 0.3], [0.4, 0.35, 0.25], [0.45, 0.25, 0.3]]
  - [[0.9, 0.05, 0.05], [0.1, 0.8, 0.1], [0.1, 0.2, 0.7]]
  - [[0.2, 0.7, 0.1], [0.3, 0.6, 0.1], [0.6, 0.3, 0.1]]
