solver: entropy
title: What does the soil say about a seedling?
counts:
  clay: {thrives: 1, wilts: 3}
  loam: {thrives: 5, wilts: 0}
  sand: {thrives: 2, wilts: 3}
