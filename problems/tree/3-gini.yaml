solver: tree
title: Thresholds on a number, by Gini
question: Grow a tree by Gini. Does a loaf proved for 50 minutes in a warm room rise?
data: |
  ID  Minutes  Room  Rises
  A   20       warm  no
  B   30       cold  no
  C   40       warm  yes
  D   60       cold  no
  E   60       warm  yes
  F   80       cold  yes
  G   80       warm  yes
query: {Minutes: 50, Room: warm}
criterion: gini
