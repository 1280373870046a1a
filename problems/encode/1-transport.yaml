solver: encode
title: Ways to work, with no order among them
data: |
  ID   Transport
  Ana  tram
  Ben  bike
  Cat  walk
  Dev  bike
method: one-hot
