"""Support vector machines: the boundary with the widest margin, found through its multipliers."""

from mlstep.solvers.classifiers.svm.fresh import propose, suits
from mlstep.solvers.classifiers.svm.keys import Problem
from mlstep.solvers.classifiers.svm.model import fit, solve

__all__ = ["Problem", "fit", "propose", "solve", "suits"]
