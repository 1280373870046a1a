solver: clustereval
title: Six songs in three playlists, one of them misplaced
distances: |
  song  A  B  C  D  E  F
  A     0
  B     2  0
  C     6  5  0
  D     7  6  2  0
  E     9  8  4  3  0
  F     8  9  7  7  5  0
clusters: {calm: [A, B], lively: [C, D], loud: [E, F]}
labels: [folk, folk, rock, rock, rock, jazz]
