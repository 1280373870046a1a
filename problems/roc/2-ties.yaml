solver: roc
title: Tied scores, and a threshold between two of them
actual: [no, yes, no, yes, no, yes, no]
scores: [3, 7, 7, 9, 1, 4, 5]
threshold: 6
