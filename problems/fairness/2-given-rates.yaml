solver: fairness
title: A screening test in three age groups
rates:
  tpr: {young: 0.9, middle: 0.88, old: 0.72, overall: 0.82}
  ppv: {young: 0.6, middle: 0.62, old: 0.63, overall: 0.62}
tolerance: 0.03
