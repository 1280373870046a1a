solver: nb
title: One day, three ways
question: Day G is overcast, mild, of normal humidity and windy.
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
parts:
  a:
    question: What is each class's score with no smoothing?
    ask: ["score[G,*]"]
    marks: 2
  b:
    question: Classify the day with Laplace smoothing.
    smoothing: laplace
    marks: 4
