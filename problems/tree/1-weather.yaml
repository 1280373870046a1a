solver: tree
title: A tree for the six days
question: Grow a tree by information gain, and use it on day G.
data: |
  ID  Outlook   Temp  Humidity  Wind  Play
  A   sunny     hot   normal    no    N
  B   sunny     hot   high      yes   N
  C   overcast  hot   high      no    Y
  D   rainy     mild  high      no    Y
  E   rainy     cool  normal    no    Y
  F   rainy     cool  normal    yes   N
query:
  G: [rainy, mild, normal, no]
