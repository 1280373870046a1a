solver: pca
title: Features in different units
question: Standardise, find the first component, and project a car of 1400 kg that uses 5 litres.
data: |
  ID  kg    litres
  A   1000  4
  B   1100  6
  C   1200  5
  D   1300  8
  E   1400  7
scale: zscore
variance: population
components: 1
query: [1400, 5]
