"""Marginal, joint and conditional probabilities from a table."""

from mlstep.solvers.basics.prob.fresh import propose, suits
from mlstep.solvers.basics.prob.working import Problem, solve

__all__ = ["Problem", "propose", "solve", "suits"]
