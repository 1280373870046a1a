"""The perceptron: threshold a weighted sum, and move the weights after each mistake."""

from mlstep.solvers.linear.perceptron.fresh import propose, suits
from mlstep.solvers.linear.perceptron.keys import Problem
from mlstep.solvers.linear.perceptron.training import fit, solve

__all__ = ["Problem", "fit", "propose", "solve", "suits"]
