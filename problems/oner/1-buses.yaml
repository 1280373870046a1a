solver: oner
title: One rule for late buses
data: |
  ID  Weather  Time   Late
  A   dry      peak   no
  B   dry      quiet  no
  C   rain     peak   yes
  D   rain     quiet  no
  E   snow     quiet  yes
  F   rain     peak   yes
  G   dry      peak   no
  H   snow     peak   yes
  I   dry      quiet  no
query: {Weather: rain, Time: quiet}
