solver: nb
title: A label and a measurement
question: A bird with a plain breast weighs 21 g. Which species is it more likely to be?
data: |
  Breast    Grams  Species
  streaked  19     pipit
  streaked  22     pipit
  plain     16     pipit
  streaked  19     pipit
  plain     24     wagtail
  plain     20     wagtail
  streaked  28     wagtail
query: {Breast: plain, Grams: 21}
variance: sample
