solver: roc
title: Six messages ranked by a spam filter
actual: [spam, spam, ham, spam, ham, ham]
scores: [0.95, 0.8, 0.65, 0.5, 0.35, 0.2]
positive: spam
