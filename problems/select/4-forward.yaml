solver: select
title: Forward selection misses the best pair
method: forward
scores:
  hours: 0.72
  sleep: 0.65
  labs: 0.61
  hours, sleep: 0.75
  hours, labs: 0.78
  sleep, labs: 0.84
  hours, sleep, labs: 0.77
