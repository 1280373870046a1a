"""Anomaly detection: score how unusual each row is, then rank the rows or flag the extreme ones."""

from mlstep.solvers.unsupervised.anomaly.fresh import propose, suits
from mlstep.solvers.unsupervised.anomaly.keys import Problem
from mlstep.solvers.unsupervised.anomaly.methods import solve

__all__ = ["Problem", "propose", "solve", "suits"]
