solver: lstm
title: One cell is kept while the other is overwritten
question: Both cells hold 1.5. Take one step. Which of them keeps its value, and which gates see to that?
inputs:
  - [1]
h0: [0.5, 0.4]
c0: [1.5, 1.5]
forget_gate: {wx: [[3], [-4]], wh: [[0.4, 0], [0.2, 0.5]], bias: [1, 1]}
input_gate: {wx: [[-4], [3]], wh: [[0.2, 0.5], [0, 0.5]]}
candidate: {wx: [[-1], [-1]], wh: [[0.6, -0.5], [0.2, 0.5]]}
output_gate: {wx: [[1], [0.5]], wh: [[0.2, 0], [0.4, -0.5]], bias: [0, 0.3]}
