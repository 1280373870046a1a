solver: prob
title: A joint distribution of drink and cake
data: |
  Drink   Cake  p
  coffee  yes   0.2
  coffee  no    0.3
  tea     yes   0.18
  tea     no    0.12
  juice   yes   0.02
  juice   no    0.18
frequency: p
find:
  - P(Drink=tea | Cake=yes)
  - P(Drink=coffee or Cake=yes)
  - P(Drink=tea or Drink=juice)
