solver: nb
title: The same days with Laplace smoothing
question: Classify days G and H, adding 1 to every count.
data: |
  ID  Outlook   Temp  Humidity  Wind  Play
  A   sunny     hot   normal    no    N
  B   sunny     hot   high      yes   N
  C   overcast  hot   high      no    Y
  D   rainy     mild  high      no    Y
  E   rainy     cool  normal    no    Y
  F   rainy     cool  normal    yes   N
query:
  G: [overcast, mild, normal, yes]
  H: {Temp: hot, Wind: no}
smoothing: laplace
