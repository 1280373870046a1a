solver: vote
title: Three independent fraud detectors
errors: [0.15, 0.2, 0.3]
n: 1000
