solver: scale
title: Which was the better result?
question: Mia scored 74 in algebra and 66 in physics. Turn both marks into z-scores.
method: zscore
mean: {algebra: 65, physics: 54}
sd: {algebra: 12, physics: 8}
query:
  Mia: [74, 66]
