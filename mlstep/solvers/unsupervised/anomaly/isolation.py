"""Isolation forest: random cuts set an anomaly apart sooner than a usual row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from mlstep.engine import Num, Rule, Sheet, Slip, Step, by_value, compare, make_table, numbers, value_of
from mlstep.engine.display import Style
from mlstep.engine.figures import Tree
from mlstep.engine.notation import plain
from mlstep.errors import KeyPath, listing
from mlstep.problem import Dataset, Keys, ProblemError, Row, checked, key, one_of
from mlstep.problem.types import Count, Label, Number
from mlstep.solvers.unsupervised.anomaly.keys import Problem
from mlstep.solvers.unsupervised.anomaly.verdict import SCORE, Case, cases_of, explain_undefined, tabulate

DEFAULT_TREES = 10
_MOST_ROWS_DRAWN = 16
_SIDES = ("left", "right")
_EULER = numbers.from_approximation(+numbers.mp.euler)

ALLOWANCE = Rule(
    "c[{size}]",
    "c({size})",
    "2 * (ln(n - 1) + gamma) - 2 * (n - 1) / n",
    "Average path length for {size} rows",
    idea="It stands for the cuts that would still be needed to set one of these rows apart.",
    where="γ ≈ 0.5772 is Euler's constant; c(1) = 0 and c(2) = 1",
    slips=[Slip("no-euler", "2 * ln(n - 1) - 2 * (n - 1) / n", "You left out Euler's constant, 0.5772.")],
)
EDGES = Rule("edges[{tree},{row}]", "edges({row})", None, "Edges down to {row} in tree {tree}", minor=True)
PATH = Rule(
    "path[{tree},{row}]",
    "h({row})",
    "edges + c",
    "Path length of {row} in tree {tree}",
    idea="Count the edges down to its leaf, and add c of the number of rows in that leaf.",
    slips=[Slip("leaf-left-out", "edges", "You counted only the edges. Add c(rows in the leaf), here {c}.")],
)
MEAN_PATH = Rule(
    "mean_path[{row}]", "E({row})", "sum(h) / n", "Mean path length of {row}", idea="Average over the trees."
)
ISOLATION = SCORE.but(
    formula="2^(-E / c)",
    idea="Compare the mean path with the average for this many rows; a short path gives a score near 1.",
    where="c is c(n) for all n rows",
    slips=[Slip("not-scaled", "2^(-E)", "You did not divide the mean path by c(n).")],
)


class CutKeys(Keys):
    feature: Label | None = key(None, "The feature that is cut; not needed if there is only one.")
    threshold: Number = key(..., "Rows at or below this go left.")
    left: Any = key(None, "The next cut on the left; a leaf if left out.")
    right: Any = key(None, "The next cut on the right; a leaf if left out.")


@dataclass(frozen=True)
class Cut:
    feature: str
    threshold: Num
    sides: tuple["Cut | None", "Cut | None"]  # None is a leaf

    @property
    def test(self) -> str:
        return f"{self.feature} ≤ {plain(Style(6, True).brief(self.threshold)[0])}"


def _read(given: Any, data: Dataset, at: KeyPath) -> Cut | None:
    if given is None or given in ({}, "leaf"):
        return None
    keys = checked(CutKeys, given, at)
    if keys.feature is None and len(data.features) > 1:
        raise ProblemError("This cut names no feature.", f"Add, say, 'feature: {data.features[0]}'.", at)
    feature = one_of(keys.feature or data.features[0], data.features, "feature", at)
    return Cut(
        feature, keys.threshold, (_read(keys.left, data, (*at, "left")), _read(keys.right, data, (*at, "right")))
    )


def _listed(cut: Cut | None, turns: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    if cut:
        yield ", ".join(turns) or "root", cut.test
        for word, side in zip(_SIDES, cut.sides, strict=True):
            yield from _listed(side, (*turns, word))


def _grow(rng: Random, values: dict[str, dict[Row, Num]], rows: Sequence[Row], depth: int) -> Cut | None:
    varying = [feature for feature, x in values.items() if any(compare(x[row], x[rows[0]]) for row in rows)]
    if not depth or not varying:
        return None
    # Only `random()` is promised to give the same numbers in every version of Python.
    feature, percent = varying[int(rng.random() * len(varying))], 1 + int(rng.random() * 99)
    low, *_, high = sorted((values[feature][row] for row in rows), key=by_value)
    # A short decimal can be read off the page; rounding it moves it too little to leave the range.
    threshold = numbers.round_to(low + (high - low) * percent / 100, 2 - numbers.magnitude(high - low))
    left = [row for row in rows if compare(values[feature][row], threshold) <= 0]
    right = [row for row in rows if compare(values[feature][row], threshold) > 0]
    return Cut(feature, threshold, (_grow(rng, values, left, depth - 1), _grow(rng, values, right, depth - 1)))


def _forest(sheet: Sheet, problem: Problem, data: Dataset) -> list[Cut | None]:
    given, size = problem.trees, 2 * (len(data.rows) + len(data.queries))
    if isinstance(given, dict | list) and given:
        trees = [given] if isinstance(given, dict) else given
        sheet.foresee(size * (len(trees) + 1), "trees", "Use fewer trees or rows.")
        return [_read(tree, data, ("trees", i)) for i, tree in enumerate(trees)]
    if problem.seed is None:
        cure = "List the 'trees', each as {feature: x, threshold: 5, left: ..., right: ...}, or add 'seed: 1'."
        raise ProblemError("The isolation method has no trees.", cure, "method" if given is None else "trees")
    count = DEFAULT_TREES if given is None else checked(Count, given, "trees")
    sheet.foresee(size * (count + 1), "trees", "Use fewer trees or rows.")
    sheet.convention("trees", str(count))
    rng, values = Random(problem.seed), {f: {row: value_of(row.number(f)) for row in data.rows} for f in data.features}
    return [_grow(rng, values, data.rows, (len(data.rows) - 1).bit_length()) for _ in range(count)]


def _route(cut: Cut | None, row: Row) -> tuple[int, ...]:
    """The turns down to the row's leaf."""
    turns: list[int] = []
    while cut:
        turns.append(int(compare(row.number(cut.feature), cut.threshold) > 0))
        cut = cut.sides[turns[-1]]
    return tuple(turns)


def _drawn(cut: Cut | None, routes: dict[str, tuple[int, ...]], at: tuple[int, ...] = ()) -> Tree:
    if cut is None:
        return Tree(listing(name for name, route in routes.items() if route == at) or "no rows")
    branches = [(word, _drawn(cut.sides[i], routes, (*at, i))) for i, word in enumerate(_SIDES)]
    return Tree(cut.test, branches=branches)


def isolation(sheet: Sheet, problem: Problem, data: Dataset) -> dict[Case, Step]:
    cases, n = cases_of(sheet, data), len(data.rows)
    for case in cases:
        data.vector(case.row)
    forest = _forest(sheet, problem, data)
    # A quiz shows only the statement, so trees grown from a seed must be there too.
    cuts = [[i, *line] for i, tree in enumerate(forest, 1) for line in _listed(tree)]
    stated = cuts and (n <= _MOST_ROWS_DRAWN or isinstance(problem.trees, dict | list))
    sheet.given("trees", *([make_table(["tree", "node", "goes left if"], cuts)] if stated else []))
    routes = [{case: _route(tree, case.row) for case in cases} for tree in forest]
    leaves = [Counter(route for case, route in found.items() if not case.is_query) for found in routes]
    with sheet.section("Leaves with several rows", "c(n) is the average number of cuts that isolates one of n rows."):
        sizes = sorted({n, *(size for counts in leaves for size in counts.values())} - {1, 2})
        c: dict[int, Any] = {size: sheet.step(ALLOWANCE, size=size, n=size, gamma=_EULER) for size in sizes}
        c |= {0: 0, 1: 0, 2: 1}
        sheet.table(["rows", "c"], [[size, c[size]] for size in (1, 2, *sizes)], worked=True)
    paths: dict[Case, list[Step]] = {case: [] for case in cases}
    for i, (tree, found, counts) in enumerate(zip(forest, routes, leaves, strict=True), 1):
        with sheet.section(f"Tree {i}", "A path is its edges, plus c for the rows in its leaf.", repeated=True):
            if n <= _MOST_ROWS_DRAWN:
                drawing = _drawn(tree, {case.name: route for case, route in found.items() if not case.is_query})
                sheet.figure(replace(drawing, caption=f"Tree {i}"))
            lines = {}
            for case, route in found.items():
                edges = case.sheet.found(EDGES, len(route), tree=i)
                paths[case].append(case.sheet.step(PATH, tree=i, edges=edges, c=c[counts[route]]))
                lines[case] = [edges, counts[route], paths[case][-1]]
            tabulate(sheet, ["edges", "rows in leaf", "h"], lines)
    with sheet.section("Scores", "Near 1, a row was isolated quickly; at 0.5 or less, it is nothing special."):
        means = {case: case.sheet.step(MEAN_PATH, h=h, n=len(h)) for case, h in paths.items()}
        scores = {case: case.sheet.step(ISOLATION, E=mean, c=c[n]) for case, mean in means.items()}
        tabulate(sheet, ["mean path", "score"], {case: [means[case], scores[case]] for case in cases})
        explain_undefined(sheet, scores, "One row has nothing to be isolated from: c(1) = 0.")
    return scores
