solver: forest
title: Will the bus be late?
data: |
  id  Weather  Time   Works  Late
  A   rain     peak   some   yes
  B   rain     quiet  none   yes
  C   rain     peak   none   yes
  D   dry      peak   some   yes
  E   dry      quiet  none   no
  F   dry      peak   none   no
  G   dry      quiet  some   no
learner: {solver: tree, criterion: gini, max_depth: 1}
samples:
  - [A, B, B, C, E, F, F]
  - [A, A, C, D, E, E, G]
  - [A, C, D, D, F, F, G]
draws:
  - [Weather, Time]
  - [Time, Works]
  - [Weather, Works]
query: {Weather: rain, Time: quiet, Works: some}
