solver: metrics
title: Three classes, three averages
question: Find each tree's precision, recall and F1, and their macro, micro and weighted averages.
classes: [oak, ash, elm]
matrix:
  - [10, 1, 1]
  - [3, 4, 1]
  - [2, 1, 2]
rows: actual
