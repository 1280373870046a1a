solver: transformer
title: Position codes for three words
positions: 3
dimensions: 4
