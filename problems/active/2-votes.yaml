solver: active
title: Five models vote on three reviews
votes:
  - [good, good, good, good, mixed]
  - [good, bad, bad, good, bad]
  - [mixed, good, bad, mixed, mixed]
