solver: nb
title: Will they play?
question: It is hot and there is no wind. Do they play?
data: |
  ID  Outlook   Temp  Humidity  Wind  Play
  A   sunny     hot   normal    no    N
  B   sunny     hot   high      yes   N
  C   overcast  hot   high      no    Y
  D   rainy     mild  high      no    Y
  E   rainy     cool  normal    no    Y
  F   rainy     cool  normal    yes   N
query: {Temp: hot, Wind: no}
