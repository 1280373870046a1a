solver: clustereval
title: Do three clusters of news stories match their topics?
classes: [sport, money, arts]
counts:
  - [6, 1, 1]
  - [0, 4, 2]
  - [0, 0, 2]
