solver: encode
title: Shirt sizes, which do have an order
data: |
  ID  Size
  A   large
  B   small
  C   medium
  D   small
method: ordinal
order: [small, medium, large]
