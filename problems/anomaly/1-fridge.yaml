solver: anomaly
title: Six readings of a fridge's temperature
points: {Mon: 5, Tue: 6, Wed: 4, Thu: -3, Fri: 6, Sat: 6}
method: zscore
threshold: 2
