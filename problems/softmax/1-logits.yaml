solver: softmax
title: Three scores as probabilities
logits: [2, 0.5, -1]
classes: [cat, dog, fox]
label: dog
