solver: metrics
title: From lists of labels
question: Build the confusion matrix, and score the filter on spam with F2.
actual: [spam, ham, ham, spam, ham, spam, ham, ham, spam, ham]
predicted: [spam, ham, spam, spam, ham, ham, spam, ham, spam, ham]
positive: spam
beta: 2
