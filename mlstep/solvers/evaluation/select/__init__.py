"""Feature selection: filters score each feature alone, wrappers try subsets, embedded methods ask a fitted model."""

from mlstep.solvers.evaluation.select.fresh import propose, suits
from mlstep.solvers.evaluation.select.keys import Problem
from mlstep.solvers.evaluation.select.methods import solve

__all__ = ["Problem", "propose", "solve", "suits"]
