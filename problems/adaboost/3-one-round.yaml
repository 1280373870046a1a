solver: adaboost
title: Two wrong out of eight
error: 1/4
n: 8
alpha_factor: 1
