solver: embed
title: Which word is most like tea?
vectors:
  tea: [3, 4]
  coffee: [2, 3]
  kettle: [12, 5]
  train: [-4, 3]
nearest: tea
