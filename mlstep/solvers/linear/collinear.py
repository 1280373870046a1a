"""Naming the column that the others already determine."""

from typing import Any

from mlstep.engine import ZERO, value_of
from mlstep.engine.matrices import reduce_rows
from mlstep.errors import counted, listing
from mlstep.solvers.shared.weights import Inputs


def collinearity(inputs: Inputs, X: Any) -> str:
    """A sentence on why the rows cannot fix every weight, or nothing if they can."""
    names = inputs.names
    if len(X) < len(names):
        return f"{counted(len(X), 'row')} cannot fix {len(names)} weights: the columns are collinear."
    reduced, pivots, _ = reduce_rows(value_of(X), len(names))
    for j, name in enumerate(names):
        if j not in pivots:
            parts = [k for i, k in enumerate(pivots) if reduced[i][j] is not ZERO]
            if parts in ([], [0] * inputs.has_bias):
                return f"The columns are collinear: {name} is the same in every row."
            others = listing("the bias input" if inputs.has_bias and k == 0 else names[k] for k in parts)
            return f"The columns are collinear: {name} is a {'weighted sum' if parts[1:] else 'multiple'} of {others}."
    return ""
