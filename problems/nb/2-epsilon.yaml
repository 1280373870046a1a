solver: nb
title: A zero count, replaced by epsilon
question: Classify day G, keeping epsilon as a symbol wherever a count is 0.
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
smoothing: epsilon
