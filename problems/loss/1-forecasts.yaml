solver: loss
title: Five forecasts, one of them far out
actual: [12, 15, 9, 20, 14]
predicted: [13, 14, 9, 14, 16]
