solver: lstm
title: One cell reads two values
inputs:
  - [1]
  - [-2]
h0: [0.2]
c0: [0.8]
forget_gate: {wx: [[0.4]], wh: [[0.5]], bias: [1]}
input_gate: {wx: [[0.7]], wh: [[-0.5]], bias: [0.1]}
candidate: {wx: [[0.6]], wh: [[1]], bias: [-0.3]}
output_gate: {wx: [[-0.3]], wh: [[0.5]], bias: [0.6]}
