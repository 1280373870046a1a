solver: clustereval
title: Calinski-Harabasz from a summary
wcss: 48
bcss: 120
n: 27
k: 3
