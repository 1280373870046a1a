solver: oner
title: One rule with three classes and a missing value
data: |
  ID  Light  Soil  Pot    Growth
  A   sun    loam  large  fast
  B   sun    clay  small  slow
  C   shade  loam  small  fast
  D   shade  sand  large  none
  E   sun    ?     large  slow
  F   shade  clay  large  slow
  G   sun    loam  small  fast
  H   sun    sand  small  none
  I   shade  loam  large  slow
  J   shade  clay  small  slow
query:
  K: [sun, sand, large]
  L: [shade, "?", small]
