solver: scale
title: Flats on a scale from 0 to 1
data: |
  ID  area  rent
  A   30    500
  B   45    900
  C   60    700
  D   80    1300
method: minmax
query:
  new: [90, 600]
