"""Discriminant analysis: each class is a normal distribution, and the most probable one wins."""

from mlstep.solvers.classifiers.lda.fresh import propose, suits
from mlstep.solvers.classifiers.lda.keys import Problem
from mlstep.solvers.classifiers.lda.model import fit, solve

__all__ = ["Problem", "fit", "propose", "solve", "suits"]
