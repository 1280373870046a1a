solver: gru
title: A gate that keeps a memory
question: >-
  The unit sees a 1 and then five 0s. The plain network of rnn/vanishing, whose weights the candidate shares,
  has all but forgotten the 1 by the end. What does the GRU still hold?
inputs: [1, 0, 0, 0, 0, 0]
update_gate: {wx: [[10]], wh: [[0]], bias: [-5]}
reset_gate: {wx: [[0]], wh: [[0]], bias: [2]}
candidate: {wx: [[1]], wh: [[0.4]]}
