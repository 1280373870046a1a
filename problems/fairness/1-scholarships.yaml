solver: fairness
title: Equal opportunity without equal outcomes
counts:
  rural: {tp: 8, fp: 4, fn: 2, tn: 16}
  urban: {tp: 32, fp: 6, fn: 8, tn: 24}
tolerance: 0.05
