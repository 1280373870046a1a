"""Bayes' rule: posteriors, the best decision for each observation, and the risk."""

from mlstep.solvers.basics.bayes.deciding import solve
from mlstep.solvers.basics.bayes.fresh import propose, suits
from mlstep.solvers.basics.bayes.givens import Problem

__all__ = ["Problem", "propose", "solve", "suits"]
