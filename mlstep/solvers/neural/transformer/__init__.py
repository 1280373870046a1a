"""A transformer's position code, and one encoder block."""

from mlstep.solvers.neural.transformer.block import solve
from mlstep.solvers.neural.transformer.fresh import propose, suits
from mlstep.solvers.neural.transformer.keys import Problem

__all__ = ["Problem", "propose", "solve", "suits"]
