"""The five linkages: how far a newly merged cluster is from each of the others."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from mlstep.engine import Rule, Sheet, Slip, Step
from mlstep.problem import Dataset
from mlstep.solvers.shared.distances import Space
from mlstep.solvers.shared.pairs import Pairs, defined, show_matrix
from mlstep.solvers.unsupervised.hclust.tree import Cluster, Fork

# The id names the other cluster by its first row.
LINK = Rule("link[{merge},{first}]", "d({new}, {other})", None, "Distance from {new} to {other}")
SIMILARITY_LINK = LINK.but(symbol="s({new}, {other})", title="Similarity of {new} and {other}")
_PARTS = "d_a and d_b are its entries for the two clusters just merged"
_NEAREST = "Single linkage goes by the closest two rows, so keep the closer of the two old entries."
_FARTHEST = "Complete linkage goes by the farthest two rows, so keep the farther of the two old entries."


def _extreme(take: str, idea: str) -> dict[str, Any]:
    other, wrong, right = ("max", "larger", "smaller") if take == "min" else ("min", "smaller", "larger")
    slip = Slip("other-linkage", f"{other}(d_a, d_b)", f"You kept the {wrong} entry. This linkage keeps the {right}.")
    return {"formula": f"{take}(d_a, d_b)", "idea": idea, "where": _PARTS, "slips": [slip]}


_AVERAGE = {
    "formula": "(n_a * d_a + n_b * d_b) / (n_a + n_b)",
    "idea": "Take the mean over all pairs of rows: weight the two old entries by their clusters' sizes.",
    "where": f"{_PARTS}, of n_a and n_b rows; this is the mean over all pairs of rows",
    "slips": [
        Slip("unweighted-mean", "(d_a + d_b) / 2", "You averaged the two entries. Weight them by {n_a} and {n_b} rows.")
    ],
}
FROM_DISTANCES: dict[str, dict[str, Any]] = {
    "single": _extreme("min", _NEAREST),
    "complete": _extreme("max", _FARTHEST),
    "average": _AVERAGE,
    "centroid": {
        "formula": "sqrt((n_a * d_a^2 + n_b * d_b^2) / (n_a + n_b) - n_a * n_b * h^2 / (n_a + n_b)^2)",
        "idea": "With no coordinates, the distance between the means follows from the old entries and the sizes.",
        "where": f"{_PARTS}, of n_a and n_b rows, at height h",
    },
    "ward": {
        "formula": "((n_a + n) * d_a + (n_b + n) * d_b - n * h) / (n_a + n_b + n)",
        "idea": "With no coordinates, the rise in WCSS follows from the old entries and the sizes.",
        "where": f"the other cluster has n rows, and {_PARTS}, of n_a and n_b rows, at height h",
    },
}
FROM_SIMILARITIES = {"single": _extreme("max", _NEAREST), "complete": _extreme("min", _FARTHEST), "average": _AVERAGE}

MEAN = Rule(
    "mean[{merge}]",
    "m({new})",
    "(n_a * m_a + n_b * m_b) / (n_a + n_b)",
    "Mean of {new}",
    idea="Average all the points of the new cluster: weight the two old means by their sizes.",
    slips=[
        Slip("unweighted-mean", "(m_a + m_b) / 2", "You took the midpoint. Weight the means by {n_a} and {n_b} rows.")
    ],
)
_WARD_NAMES = {"symbol": "Δ({new}, {other})", "title": "Rise in WCSS if {new} joins {other}"}
_RISE = "n_1 * n_2 / (n_1 + n_2) * sum((m_1 - m_2)^2)"
WARD = LINK.but(
    **_WARD_NAMES,
    formula=_RISE,
    idea="A merge raises the WCSS by the squared distance between the means, times n_1 n_2 / (n_1 + n_2).",
    where="the two clusters have sizes n_1, n_2 and means m_1, m_2",
    slips=[
        Slip("sizes-left-out", "sum((m_1 - m_2)^2)", "That is the squared distance. Multiply by n_1 n_2/(n_1 + n_2)."),
        Slip(
            "scipy-height", f"sqrt(2 * {_RISE})", "That is SciPy's height, the root of twice the rise. Give the rise."
        ),
    ],
)
FIRST_RISE = Rule(
    "rise[{row},{other}]",
    "Δ({row}, {other})",
    "sum((x - y)^2) / 2",
    "Rise in WCSS if {row} joins {other}",
    idea="Joining two single rows raises the WCSS by half their squared distance.",
    slips=[Slip("sizes-left-out", "sum((x - y)^2)", "That is the squared distance. For two single rows, halve it.")],
)
RISE_FROM_DISTANCE = FIRST_RISE.but(
    formula="d^2 / 2", slips=[Slip("sizes-left-out", "d^2", FIRST_RISE.slips[0].message)]
)


def first_rises(sheet: Sheet, source: Pairs | Dataset) -> Pairs:
    """Ward's starting matrix."""
    with sheet.section("The cost of each merge", "Ward's method joins the pair that raises the WCSS least."):
        if isinstance(source, Pairs):
            names = source.names
            rises = {
                (a, b): sheet.step(RISE_FROM_DISTANCE, row=a, other=b, d=d) for (a, b), d in source.entries.items()
            }
        else:
            x = {row.name: source.vector(row) for row in source.rows}
            names = tuple(x)
            rises = {(a, b): sheet.step(FIRST_RISE, row=a, other=b, x=x[a], y=x[b]) for a, b in combinations(x, 2)}
        show_matrix(sheet, names, lambda i, j: rises[names[i], names[j]])
    return Pairs(names, rises)


@dataclass(frozen=True)
class Linkage:
    name: str
    similar: bool = False
    means: dict[Cluster, Any] = field(default_factory=dict)  # kept only where the linkage goes by coordinates
    space: Space | None = None

    def merged(self, sheet: Sheet, fork: Fork) -> None:
        if self.means:
            a, b = fork.parts
            self.means[fork.whole] = sheet.step(MEAN, n_a=len(a), n_b=len(b), m_a=self.means[a], m_b=self.means[b])

    def link(self, sheet: Sheet, fork: Fork, other: Cluster, old: Mapping[str, Any]) -> Step:
        """`old` has the other cluster's entries for the two parts, as d_a and d_b."""
        if not self.means:
            a, b = fork.parts
            return sheet.step(self._from_entries(), **old, n_a=len(a), n_b=len(b), n=len(other), h=fork.height)
        new, theirs = self.means[fork.whole], self.means[other]
        if self.space is None:
            return sheet.step(WARD, n_1=len(fork.whole), n_2=len(other), m_1=new, m_2=theirs)
        return defined(self.space.distance(sheet, LINK, list(new), list(theirs)))

    def _from_entries(self) -> Rule:
        if self.similar:
            return SIMILARITY_LINK.but(**FROM_SIMILARITIES[self.name])
        return LINK.but(**FROM_DISTANCES[self.name], **(_WARD_NAMES if self.name == "ward" else {}))
