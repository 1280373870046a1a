solver: anomaly
title: Is one of seven weighings a blunder?
points: {Mon: 20, Tue: 22, Wed: 21, Thu: 19, Fri: 21, Sat: 20, Sun: 31}
method: grubbs
