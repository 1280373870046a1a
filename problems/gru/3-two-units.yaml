solver: gru
title: Two units, with z on the old state
inputs:
  - [1, -1]
h0: [0.5, -0.8]
update_gate: {wx: [[0.4, 0.1], [-0.3, 0.5]], wh: [[0.2, -0.5], [0.6, 0]], bias: [0.1, 0]}
reset_gate: {wx: [[0.8, -0.6], [-0.5, 0.7]], wh: [[0.4, 0], [0.2, 0.5]], bias: [0, 0.2]}
candidate: {wx: [[0.2, 0.6], [0.5, -0.1]], wh: [[-0.3, 0.7], [0.9, 0.4]], bias: [0.2, -0.2]}
blend: previous
