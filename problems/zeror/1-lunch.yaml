solver: zeror
title: Guessing lunch without looking
data: |
  ID  Day      Weather  Lunch
  A   weekday  cold     soup
  B   weekday  warm     salad
  C   weekend  cold     pie
  D   weekday  cold     soup
  E   weekend  warm     salad
  F   weekday  warm     soup
  G   weekend  cold     soup
  H   weekday  cold     soup
query: [weekend, warm]
