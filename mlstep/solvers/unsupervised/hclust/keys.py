from typing import Any, Literal

from mlstep.problem import key, setting
from mlstep.problem.types import Count
from mlstep.solvers.shared.pairs import PairKeys


class Problem(PairKeys):
    similarities: Any = key(None, "A similarity matrix, full or lower triangle, in place of the table.")
    method: Literal["agglomerative", "divisive"] = setting("agglomerative", "Merge upwards, or split downwards.")
    linkage: Literal["single", "complete", "average", "centroid", "ward"] = setting(
        "single", "How the distance between two clusters is measured."
    )
    k: Count | None = key(None, "Cut the tree into this many clusters.")
