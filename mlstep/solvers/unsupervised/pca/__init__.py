"""Principal component analysis: the eigenvectors of the covariance matrix, largest eigenvalue first."""

from mlstep.solvers.unsupervised.pca.analysis import Problem, solve
from mlstep.solvers.unsupervised.pca.fresh import propose

__all__ = ["Problem", "propose", "solve"]
