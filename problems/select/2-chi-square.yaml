solver: select
title: Does a link go with spam?
counts:
  link: [18, 12]
  no link: [6, 24]
classes: [spam, ham]
method: chi-square
