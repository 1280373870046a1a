solver: attention
title: A causal mask
question: No word may see a later one. Find the output. Why is the first word's output its own value?
tokens: [we, like, tea]
q: [[1, 0, 1, 0], [0, 2, 0, 1], [1, 1, 2, 0]]
k: [[1, 0, 1, 2], [0, 2, 0, 0], [2, 0, 1, 1]]
v: [[4, 0], [0, 2], [1, 5]]
causal: true
