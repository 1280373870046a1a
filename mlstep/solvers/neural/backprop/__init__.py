"""Backpropagation: a forward pass, deltas passed back layer by layer, and a step down the gradient."""

from mlstep.solvers.neural.backprop.fresh import propose
from mlstep.solvers.neural.backprop.keys import Problem
from mlstep.solvers.neural.backprop.training import solve

__all__ = ["Problem", "propose", "solve"]
