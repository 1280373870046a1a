solver: prob
title: Rain and late buses
data: |
  ID  Weather  Bus
  A   rain     late
  B   dry      punctual
  C   dry      punctual
  D   rain     late
  E   dry      late
  F   rain     punctual
  G   dry      punctual
  H   dry      late
find:
  - P(Bus=late)
  - P(Bus=late, Weather=rain)
  - P(Bus=late | Weather=rain)
