"""Decision and regression trees: split on the best feature, and do the same in each branch."""

from mlstep.solvers.classifiers.tree.fresh import propose, suits
from mlstep.solvers.classifiers.tree.keys import Problem
from mlstep.solvers.classifiers.tree.model import DecisionTree, Node, Offer, fit, solve

__all__ = ["DecisionTree", "Node", "Offer", "Problem", "fit", "propose", "solve", "suits"]
