solver: vote
title: Ten weak models make a strong one
errors: 0.3
models: 10
