solver: bayes
title: The same test, when the treatment is dangerous
question: Treating a well person costs five times as much as missing an ill one. What now follows a positive test?
priors: {ill: 1%, well: 99%}
likelihoods:
  ill: {positive: 99.5%, negative: 0.5%}
  well: {positive: 0.5%, negative: 99.5%}
costs:
  ill: {ill: 0, well: 1}
  well: {ill: 5, well: 0}
observed: positive
