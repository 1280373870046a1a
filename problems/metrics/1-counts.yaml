solver: metrics
title: A test for a rare fault
question: Find the accuracy, precision, recall and F1. Is the test better than never raising an alarm?
tp: 6
fp: 9
fn: 2
tn: 83
