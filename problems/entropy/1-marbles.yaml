solver: entropy
title: How mixed is a bag of marbles?
counts: [5, 2, 1]
