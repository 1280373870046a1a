solver: loss
title: Binary cross-entropy of a rain forecast
actual: [yes, no, yes, no]
probabilities: [0.8, 0.4, 0.25, 0.1]
