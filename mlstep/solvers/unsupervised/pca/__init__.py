"""Principal component analysis: the eigenvectors of the covariance matrix, largest eigenvalue first."""

from mlstep.solvers.unsupervised.pca.analysis import solve
from mlstep.solvers.unsupervised.pca.fresh import propose
from mlstep.solvers.unsupervised.pca.keys import Problem

__all__ = ["Problem", "propose", "solve"]
