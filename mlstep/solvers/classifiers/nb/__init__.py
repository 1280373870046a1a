"""Naive Bayes: a class scores its prior times one likelihood for each feature."""

from mlstep.solvers.classifiers.nb.fresh import propose, suits
from mlstep.solvers.classifiers.nb.keys import Problem
from mlstep.solvers.classifiers.nb.model import fit, solve

__all__ = ["Problem", "fit", "propose", "solve", "suits"]
