solver: nb
title: Spam, by counting words
question: Is the message "win lunch win" spam?
data: |
  words,               spam
  win cash win,        yes
  cash prize,          yes
  lunch today,         no
  win the game today,  no
  lunch game,          no
query: win lunch win
model: multinomial
smoothing: laplace
