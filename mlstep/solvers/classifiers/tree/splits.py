"""Scoring the ways to split one node."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import Any

from mlstep.engine import Rule, Sheet, Step, by_value, compare, mark, value_of
from mlstep.engine.display import Style
from mlstep.engine.notation import plain
from mlstep.engine.numbers import order
from mlstep.problem import Dataset, ProblemError, Row
from mlstep.solvers.classifiers.tree import rules
from mlstep.solvers.classifiers.tree.keys import Problem
from mlstep.solvers.shared import impurity

MOST_VALUES_TO_GROUP = 8
# Of more ways than these to split on one feature, only the few best are shown.
_MOST_WAYS, _FEW = 14, 3
# Past this many rows nobody copies the working: it keeps to each feature's best split, and to the first nodes.
_MOST_BY_HAND = 30


@dataclass(frozen=True)
class Test:
    """A branch's condition: `Outlook=sunny`, `Outlook!=sunny` or `Temp<=70.5`."""

    feature: str
    op: str
    against: Any  # labels, or a cut

    def passes(self, row: Row) -> bool:
        if not row.has(self.feature):
            return False
        if self.op in ("=", "!="):
            return (row.label(self.feature) in self.against) == (self.op == "=")
        # A cut rounded by `carry` could fall outside its two values and leave a branch empty.
        return (compare(row.number(self.feature), self.against.worked_value) <= 0) == (self.op == "<=")

    def __str__(self) -> str:
        if self.op in ("=", "!="):
            return f"{self.feature}{self.op}{'|'.join(self.against)}"
        return f"{self.feature}{self.op}{plain(Style(10, True).brief(self.against.worked_value)[0])}"


Way = dict[Test, list[Row]]  # one way to split a node: the rows of each branch


@dataclass(frozen=True)
class Group:
    """Some rows, summed up by their class counts or their mean, and how impure they are."""

    rows: Sequence[Row]
    summary: Step
    impurity: Step


@dataclass(frozen=True)
class Split:
    branches: dict[Test, Group]
    mean_info: Step
    gain: Step
    split_info: Step | None = None
    ratio: Step | None = None
    threshold: Step | None = None


@dataclass(frozen=True)
class Scorer:
    problem: Problem
    data: Dataset
    criterion: str

    @property
    def by_entropy(self) -> bool:
        return self.criterion in ("gain", "gain-ratio")

    @property
    def is_large(self) -> bool:
        return len(self.data.rows) > _MOST_BY_HAND

    @property
    def naming(self) -> Rule:
        return rules.ENTROPY if self.by_entropy else rules.SSE if self.criterion == "sse" else rules.IMPURITY

    @property
    def mean_info(self) -> Rule:
        return rules.MEAN_INFO if self.by_entropy else rules.TOTAL_SSE if self.criterion == "sse" else rules.WEIGHTED

    def group(self, sheet: Sheet, rows: Sequence[Row], minor: bool = False) -> Group:
        if self.criterion == "sse":
            y = [row.number(self.data.target) for row in rows]
            mean = sheet.step(rules.MEAN.but(minor=minor), y=y, n=len(y))
            return Group(rows, mean, sheet.step(rules.SSE.but(minor=minor), y=y, mean=mean, n=len(y)))
        labels, classes = list(map(self.data.y, rows)), self.data.classes
        counts = sheet.found(rules.COUNTS, map(labels.count, classes), because=", ".join(classes))
        measure, base = ("entropy", self.problem.log_base) if self.by_entropy else (self.criterion, "2")
        mixed = impurity.impurity_of_counts(sheet, self.naming.but(minor=minor), measure, counts, base)
        return Group(rows, counts, mixed)

    def foresee(self, sheet: Sheet, features: Sequence[str], rows: Sequence[Row]) -> None:
        """Refuse a node with too many midpoints, before any is scored."""
        cuts = [len({value_of(row.number(f)) for row in rows}) - 1 for f in features if f in self.data.numeric]
        # Every cut sums the squared errors of all the rows afresh.
        terms = max(cuts, default=0) * len(rows) if self.criterion == "sse" else 0
        sheet.foresee(7 * sum(cuts), "data", "Use fewer rows or features, or round the numbers.", terms)

    def cuts(self, sheet: Sheet, feature: str, rows: Sequence[Row]) -> list[Way]:
        """A way to split for each midpoint between neighbouring values."""
        cells = [row.number(feature) for row in rows]
        distinct = {value_of(cell): cell for cell in cells}
        rank = {value: i for i, value in enumerate(sorted(distinct, key=order))}
        ranked = [(rank[value_of(cell)], row) for cell, row in zip(cells, rows, strict=True)]
        ways = []
        for i, (a, b) in enumerate(pairwise(rank), 1):
            cut = sheet.step(rules.MIDPOINT, feature=feature, i=i, a=distinct[a], b=distinct[b])
            left, right = [row for r, row in ranked if r < i], [row for r, row in ranked if r >= i]
            ways.append({Test(feature, "<=", cut): left, Test(feature, ">", cut): right})
        return ways

    def groupings(self, feature: str, rows: Sequence[Row]) -> list[Way]:
        """A branch for each label, or else each way to part the labels in two."""
        present = {row.label(feature) for row in rows}
        values = [value for value in self.data.values(feature) if value in present]
        if len(values) <= 2 or self.problem.branches == "per-value":
            ways = [[Test(feature, "=", (value,)) for value in values]]
        elif len(values) > MOST_VALUES_TO_GROUP:
            cause = f"'{feature}' has {len(values)} values; two-way splits take at most {MOST_VALUES_TO_GROUP}."
            raise ProblemError(cause, "Use 'branches: per-value', or leave it out with 'features'.", "branches")
        else:
            sides = [side for size in range(1, len(values) // 2 + 1) for side in combinations(values, size)]
            sides = [side for side in sides if 2 * len(side) < len(values) or values[0] in side]
            ways = [[Test(feature, "=", side), Test(feature, "!=", side)] for side in sides]
        return [{test: list(filter(test.passes, rows)) for test in tests} for tests in ways]

    def branches(self, sheet: Sheet, node: str, way: Way, minor: bool = False) -> dict[Test, Group]:
        groups = {}
        for test, rows in way.items():
            at = sheet.at(group=f"{node},{test}", rows=test, place=f"the branch {test} at {node}")
            groups[test] = self.group(at, rows, minor)
        return groups

    def scored(self, sheet: Sheet, parent: Group, branches: dict[Test, Group], minor: bool = False) -> Split:
        parts = [group.impurity for group in branches.values()]
        sizes = [len(group.rows) for group in branches.values()]
        after = sheet.step(
            self.mean_info.but(minor=minor), H=parts, I=parts, SSE=parts, n_branch=sizes, n=len(parent.rows)
        )
        return Split(branches, after, sheet.step(rules.GAIN.but(minor=minor), before=parent.impurity, after=after))

    def best_split(self, sheet: Sheet, node: str, parent: Group, feature: str) -> Split:
        numeric = feature in self.data.numeric
        ways = self.cuts(sheet, feature, parent.rows) if numeric else self.groupings(feature, parent.rows)
        if len(ways) > 1:
            best = self.best_of(sheet.at(feature=feature), node, parent, feature, ways)
        else:
            best = self.scored(sheet.at(split=feature), parent, self.branches(sheet, node, ways[0]))
            if numeric:
                rule, cut = rules.THRESHOLD.but(minor=True), next(iter(best.branches)).against
                best = replace(best, threshold=sheet.found(rule, cut, feature=feature, because="the only midpoint"))
        return self.with_ratio(sheet.at(split=feature), best) if self.by_entropy else best

    def best_of(self, sheet: Sheet, node: str, parent: Group, feature: str, ways: Sequence[Way]) -> Split:
        """Of several ways to split on one feature, that with the largest gain."""
        numeric, tests = feature in self.data.numeric, {str(next(iter(way))): next(iter(way)) for way in ways}
        if len(tests) < len(ways):
            raise ProblemError(f"Values of '{feature}' are too close to tell apart.", "Round or rescale them.", "data")
        many = len(ways) > _MOST_WAYS or self.is_large
        splits = {
            name: self.scored(sheet.at(split=name), parent, self.branches(sheet, node, way, minor=True), many)
            for name, way in zip(tests, ways, strict=True)
        }
        winner = sheet.choose(rules.BEST_WAY.but(minor=numeric), "max", {name: s.gain for name, s in splits.items()})
        if not self.is_large:
            self.show_ways(sheet, feature, splits, winner.value)
        name, threshold = winner.value, None
        if numeric:
            because = winner.because.replace("largest", f"of {len(ways)} midpoints, the one that gains most", 1)
            threshold = sheet.found(rules.THRESHOLD, tests[name].against, uses=winner, because=because)
            if compare(threshold, tests[name].against):  # a student's own
                name = next((own for own, test in tests.items() if compare(threshold, test.against) == 0), name)
        best = self.scored(sheet.at(split=feature), parent, splits[name].branches, minor=not many)
        return replace(best, threshold=threshold)

    def show_ways(self, sheet: Sheet, feature: str, splits: dict[str, Split], winner: str) -> None:
        title, (own, whole) = f"Ways to split {feature}", self.columns
        if len(splits) > _MOST_WAYS:
            title = f"The best of {len(splits)} ways to split {feature}"
            ranked = sorted(splits, key=lambda name: by_value(splits[name].gain), reverse=True)
            splits = {name: split for name, split in splits.items() if name in (winner, *ranked[:_FEW])}
        lines = []
        for name, split in splits.items():
            groups = split.branches.values()
            # Only the last two columns are compared, so the others go without a decimal beside a fraction.
            cells = [group.summary.value for group in groups]
            cells += [group.impurity.value if self.in_fractions else group.impurity for group in groups]
            lines.append([name.removeprefix(feature), *cells, split.mean_info, mark(split.gain, name == winner)])
        summary = "mean" if self.criterion == "sse" else f"({', '.join(self.data.classes)}) counts"
        header = [feature, "left", "right", f"{own}(left)", f"{own}(right)", whole, "gain"]
        title += f", with each side's {summary}"
        sheet.table(header, lines, title=title, legend="the best", decimals=self.in_fractions)

    def with_ratio(self, sheet: Sheet, split: Split) -> Split:
        minor = self.criterion != "gain-ratio"
        sizes = [len(group.rows) for group in split.branches.values()]
        rule = impurity.with_log(rules.SPLIT_INFO.but(minor=minor), self.problem.log_base)
        info = sheet.step(rule, n_branch=sizes, n=sum(sizes))
        ratio = sheet.step(rules.GAIN_RATIO.but(minor=minor), gain=split.gain, split_info=info)
        return replace(split, split_info=info, ratio=ratio)

    @property
    def columns(self) -> tuple[str, str]:
        """What the impurity of a branch, and of a whole split, are called."""
        if self.by_entropy:
            return "H", "mean info"
        return ("SSE", "total") if self.criterion == "sse" else ("I", "weighted")

    @property
    def in_fractions(self) -> bool:
        """Whether the scores are fractions, which need their decimals to be compared."""
        return not self.by_entropy

    def merit(self, split: Split) -> Step:
        return split.ratio if split.ratio and self.criterion == "gain-ratio" else split.gain

    def show(self, sheet: Sheet, splits: dict[str, Split], winner: str) -> None:
        """A line for each branch, with its feature's scores on the first."""
        by_ratio, regress = self.criterion == "gain-ratio", self.criterion == "sse"
        lines = []
        for feature, split in splits.items():
            scores = [split.mean_info, split.gain, *([split.split_info, split.ratio] if by_ratio else [])]
            scores[-1] = mark(scores[-1], feature == winner)
            for test, group in split.branches.items():
                lines.append([str(test), *([group.summary] if regress else group.summary), group.impurity, *scores])
                scores = [None] * len(scores)
        header = ["branch", *(["mean"] if regress else self.data.classes), *self.columns, "gain"]
        sheet.table(header + ["split info", "ratio"] * by_ratio, lines, legend="the best", decimals=self.in_fractions)
