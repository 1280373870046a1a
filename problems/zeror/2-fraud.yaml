solver: zeror
title: Is 97% accuracy impressive?
class_counts: {honest: 190, fraud: 10}
accuracy: 97%
