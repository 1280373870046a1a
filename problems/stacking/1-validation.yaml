solver: stacking
title: A tree learns whom to trust
data: |
  id  links  Spam
  A   1      no
  B   4      no
  C   6      yes
  D   9      no
  E   14     yes
  F   18     yes
  G   2      no
  H   7      no
  I   10     yes
  J   16     yes
learners:
  - {solver: knn, k: 1}
  - {solver: knn, k: 3}
meta: {solver: tree, criterion: gini, max_depth: 1}
validation: [G, H, I, J]
query: {links: 11}
