solver: gru
title: One unit reads two values
inputs:
  - [2]
  - [-1]
h0: [0.4]
update_gate: {wx: [[0.3]], wh: [[0.5]], bias: [0.1]}
reset_gate: {wx: [[-0.4]], wh: [[1]], bias: [0.2]}
candidate: {wx: [[0.6]], wh: [[-0.8]], bias: [-0.1]}
blend: candidate
