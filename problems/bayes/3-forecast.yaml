solver: bayes
title: Is a rule of thumb about the sky any good?
priors: {wet: 0.3}
likelihoods:
  wet: {dark: 0.5, grey: 0.4}
  dry: {grey: 0.3, blue: 0.6}
decisions: {dark: wet, grey: wet, blue: dry}
