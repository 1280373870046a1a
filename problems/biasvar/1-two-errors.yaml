solver: biasvar
title: Underfitting or overfitting?
train_error: 4%
test_error: 17%
noise: 3%
