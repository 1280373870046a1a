solver: entropy
title: Which feature says more about spam?
data: |
  ID  Sender  Link  Spam
  A   known   no    no
  B   known   yes   no
  C   new     yes   yes
  D   new     no    no
  E   bulk    yes   yes
  F   bulk    no    yes
  G   new     yes   yes
  H   known   yes   no
  I   known   no    no
