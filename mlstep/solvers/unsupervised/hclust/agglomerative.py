"""From the bottom up: join the two closest clusters, update the matrix, and repeat."""

from dataclasses import dataclass
from heapq import nsmallest
from typing import Any

from mlstep.engine import Rule, Sheet, compare, mark
from mlstep.solvers.shared.pairs import Pairs, rough, show_matrix
from mlstep.solvers.unsupervised.hclust.linkages import Linkage
from mlstep.solvers.unsupervised.hclust.tree import HEIGHT, MOST_BY_HAND, Cluster, Fork, label

# Only so many pairs are a merge's candidates: all of them would make the record grow as n^3.
_SHORTLIST = 28

MERGE = Rule(
    "merge[{merge}]",
    "pair({merge})",
    None,
    "Clusters joined in merge {merge}",
    idea="Look for the closest pair in the latest matrix: the smallest distance, or the largest similarity.",
)

Pair = tuple[int, int]


@dataclass(frozen=True)
class Matrix:
    """A cluster is known by the position of its first row, so pairs sort as ties are to be settled."""

    names: tuple[str, ...]
    clusters: dict[int, Cluster]
    entries: dict[Pair, Any]
    rough: dict[Pair, float]

    def put(self, i: int, j: int, entry: Any) -> None:
        pair = (min(i, j), max(i, j))
        self.entries[pair], self.rough[pair] = entry, rough(entry)

    def take(self, i: int, j: int) -> Any:
        pair = (min(i, j), max(i, j))
        del self.rough[pair]
        return self.entries.pop(pair)


def closest(sheet: Sheet, matrix: Matrix, similar: bool) -> tuple[Pair, Any]:
    sign, order = -1 if similar else 1, 1 if sheet.ties == "first" else -1
    keyed = ((sign * value, order * i, order * j) for (i, j), value in matrix.rough.items())
    shortlist = sorted((abs(i), abs(j)) for _, i, j in nsmallest(_SHORTLIST, keyed))
    named = {f"{label(matrix.clusters[i])} & {label(matrix.clusters[j])}": (i, j) for i, j in shortlist}
    rule = MERGE if len(named) > 1 else MERGE.but(minor=True)
    choice = sheet.choose(rule, "max" if similar else "min", {name: matrix.entries[p] for name, p in named.items()})
    return named[choice.value], choice


def merge(sheet: Sheet, matrix: Matrix, linkage: Linkage) -> Fork:
    (i, j), choice = closest(sheet, matrix, linkage.similar)
    a, b = matrix.clusters[i], matrix.clusters.pop(j)
    members = {*a, *b}
    matrix.clusters[i] = whole = tuple(name for name in matrix.names if name in members)
    others = {c: cluster for c, cluster in matrix.clusters.items() if c != i}
    because = "" if others else "the last two clusters"
    fork = Fork(whole, (a, b), sheet.found(HEIGHT, matrix.take(i, j), uses=choice, because=because))
    sheet = sheet.at(new=label(whole))
    if others:
        linkage.merged(sheet, fork)
    for c, other in others.items():
        old = {"d_a": matrix.take(i, c), "d_b": matrix.take(j, c)}
        matrix.put(i, c, linkage.link(sheet.at(first=other[0], other=label(other)), fork, other, old))
    firsts = list(matrix.clusters)
    if len(firsts) > 2:
        show_matrix(
            sheet,
            [label(cluster) for cluster in matrix.clusters.values()],
            lambda p, q: mark(matrix.entries[firsts[p], firsts[q]], i in (firsts[p], firsts[q])),
            legend="new",
            worked=len(matrix.names) <= MOST_BY_HAND,
        )
    return fork


def agglomerate(sheet: Sheet, pairs: Pairs, linkage: Linkage) -> list[Fork]:
    """The merges, in order."""
    n, position = len(pairs.names), {name: i for i, name in enumerate(pairs.names)}
    matrix = Matrix(pairs.names, {i: (name,) for name, i in position.items()}, {}, {})
    for (a, b), entry in pairs.entries.items():
        matrix.put(position[a], position[b], entry)
    forks = []
    why = "Join the two closest clusters, then work out the new cluster's entries."
    for number in range(1, n):
        with sheet.section(f"Merge {number}", why, repeated=n > MOST_BY_HAND):
            forks.append(merge(sheet.at(merge=number), matrix, linkage))
    return forks


def inversions(forks: list[Fork]) -> list[int]:
    """The merges that are lower than the one before."""
    return [i + 1 for i in range(1, len(forks)) if compare(forks[i].height, forks[i - 1].height) < 0]
