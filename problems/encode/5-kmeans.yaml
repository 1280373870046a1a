solver: encode
title: Ages in three bins found by k-means
data: |
  ID  age
  A   23
  B   18
  C   32
  D   66
  E   21
  F   29
  G   58
  H   26
  I   37
method: kmeans
bins: 3
