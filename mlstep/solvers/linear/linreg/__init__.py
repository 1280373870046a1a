"""Linear regression: by the normal equations or by descent, with or without a penalty."""

from mlstep.solvers.linear.linreg.fresh import propose, suits
from mlstep.solvers.linear.linreg.model import Problem, fit, solve

__all__ = ["Problem", "fit", "propose", "solve", "suits"]
