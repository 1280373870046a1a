solver: select
title: Which feature says more about a late bus?
data: |
  id  Weather  Time   Late
  A   rain     peak   yes
  B   rain     quiet  yes
  C   rain     peak   yes
  D   dry      peak   yes
  E   dry      quiet  no
  F   dry      peak   no
  G   dry      quiet  no
  H   dry      quiet  no
method: mutual-information
keep: 1
