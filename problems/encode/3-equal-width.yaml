solver: encode
title: Ages in three bins of equal width
data: |
  ID  age
  A   23
  B   18
  C   34
  D   66
  E   21
  F   29
  G   58
  H   26
  I   41
method: equal-width
bins: 3
