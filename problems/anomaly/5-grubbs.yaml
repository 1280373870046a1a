solver: anomaly
title: Is one of seven weighings a blunder?
points: [20, 22, 21, 19, 21, 20, 31]
method: grubbs
