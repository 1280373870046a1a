"""Scoring a clustering, from its points, from known classes, or from a summary of either."""

from mlstep.solvers.unsupervised.clustereval.forms import solve
from mlstep.solvers.unsupervised.clustereval.fresh import propose, suits
from mlstep.solvers.unsupervised.clustereval.keys import Problem

__all__ = ["Problem", "propose", "solve", "suits"]
