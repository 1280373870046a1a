solver: knn
title: Three neighbours vote
question: A parcel weighs 4 kg and travels 3 zones. Will it be late?
data: |
  ID  kg  zones  Late
  A   1   1      no
  B   3   4      no
  C   4   5      yes
  D   7   4      yes
  E   1   6      no
  F   0   0      no
query: [4, 3]
k: 3
