solver: hclust
title: Centroid linkage can merge lower than before
points: {A: [0, 0], B: [10, 0], C: [5, 9], D: [20, 3]}
linkage: centroid
