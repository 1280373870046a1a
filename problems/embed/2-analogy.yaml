solver: embed
title: An analogy by arithmetic
vectors:
  dog: [4, 1, 0]
  puppy: [4, 1, 3]
  cat: [1, 4, 1]
  kitten: [1, 4, 3]
  lion: [2, 6, -3]
  calf: [2, 1, 2]
analogy: [dog, puppy, cat]
