"""k nearest neighbours: the rows closest to a query vote on it."""

from mlstep.solvers.classifiers.knn.fresh import propose, suits
from mlstep.solvers.classifiers.knn.keys import Problem
from mlstep.solvers.classifiers.knn.model import fit, solve

__all__ = ["Problem", "fit", "propose", "solve", "suits"]
