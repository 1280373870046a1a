solver: layers
title: A recurrent network for reviews
input: 2000
layers:
  - {type: embedding, units: 20}
  - {type: lstm, units: 30}
  - {type: attention, units: 10}
  - {type: dense, units: 2}
