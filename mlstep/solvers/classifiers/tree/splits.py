"""Scoring the ways to split one node."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any

from mlstep.engine import Rule, Sheet, Slip, Step, compare, mark, value_of
from mlstep.engine.display import Style
from mlstep.engine.notation import plain
from mlstep.engine.numbers import order
from mlstep.problem import Dataset, ProblemError, Row
from mlstep.solvers.classifiers.tree.keys import Problem
from mlstep.solvers.shared import impurity

MOST_VALUES_TO_GROUP = 8

COUNTS = Rule("counts[{group}]", "counts({rows})", None, "Class counts in {rows}", minor=True)
MEAN = Rule(
    "mean[{group}]", "mean({rows})", "sum(y) / n", "Mean target in {rows}", idea="Average the targets of these rows."
)
ENTROPY = Rule("entropy[{group}]", "H({rows})", None, "Entropy of {rows}")
IMPURITY = Rule("impurity[{group}]", "I({rows})", None, "Impurity of {rows}")
SSE = Rule(
    "impurity[{group}]",
    "SSE({rows})",
    "sum((y - mean)^2)",
    "Sum of squared errors in {rows}",
    idea="Add the squared distances of the targets from their mean.",
    slips=[Slip("mean-for-sum", "sum((y - mean)^2) / n", "You averaged the squared errors. Just add them.")],
)
MIDPOINT = Rule(
    "midpoint[{node},{feature},{i}]", "cut", "(a + b) / 2", "Midpoint {i} of {feature} at {node}", minor=True
)
MEAN_INFO = Rule(
    id="mean_info[{node},{split}]",
    symbol="mean info({split})",
    title="Mean information of {split} at {node}",
    **impurity.MEAN_INFO,
)
WEIGHTED = MEAN_INFO.but(symbol="weighted({split})", title="Weighted impurity of {split} at {node}").using(H="I")
TOTAL_SSE = MEAN_INFO.but(
    symbol="total({split})",
    title="Total squared error of {split} at {node}",
    formula="sum(SSE)",
    idea="Add the branches' squared errors.",
    slips=[Slip("unweighted-mean", "mean(SSE)", "You averaged the branches' squared errors. Add them.")],
)
GAIN = Rule(id="gain[{node},{split}]", symbol="gain({split})", title="Gain of {split} at {node}", **impurity.GAIN)
SPLIT_INFO = Rule(
    "split_info[{node},{split}]",
    "split info({split})",
    None,
    "Split information of {split} at {node}",
    idea=impurity.SPLIT_INFO_IDEA,
)
GAIN_RATIO = Rule(
    id="gain_ratio[{node},{split}]",
    symbol="ratio({split})",
    title="Gain ratio of {split} at {node}",
    **impurity.GAIN_RATIO,
)
BEST_WAY = Rule(
    "best_way[{node},{feature}]",
    "best({feature})",
    None,
    "Best split of {feature} at {node}",
    idea="Take the split with the largest gain.",
)
THRESHOLD = Rule(
    "threshold[{node},{feature}]",
    "threshold({feature})",
    None,
    "Best threshold of {feature} at {node}",
    idea="Take the midpoint with the largest gain.",
)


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
        return (compare(row.number(self.feature), self.against) <= 0) == (self.op == "<=")

    def __str__(self) -> str:
        if self.op in ("=", "!="):
            return f"{self.feature}{self.op}{'|'.join(self.against)}"
        return f"{self.feature}{self.op}{plain(Style(10, True).brief(self.against.worked_value)[0])}"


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


@dataclass(frozen=True)
class Scorer:
    problem: Problem
    data: Dataset
    criterion: str

    @property
    def by_entropy(self) -> bool:
        return self.criterion in ("gain", "gain-ratio")

    @property
    def naming(self) -> Rule:
        return ENTROPY if self.by_entropy else SSE if self.criterion == "sse" else IMPURITY

    @property
    def mean_info(self) -> Rule:
        return MEAN_INFO if self.by_entropy else TOTAL_SSE if self.criterion == "sse" else WEIGHTED

    def group(self, sheet: Sheet, rows: Sequence[Row], minor: bool = False) -> Group:
        if self.criterion == "sse":
            y = [row.number(self.data.target) for row in rows]
            mean = sheet.step(MEAN.but(minor=minor), y=y, n=len(y))
            return Group(rows, mean, sheet.step(SSE.but(minor=minor), y=y, mean=mean, n=len(y)))
        labels = list(map(self.data.y, rows))
        counts = sheet.found(COUNTS, map(labels.count, self.data.classes), because=", ".join(self.data.classes))
        measure, base = ("entropy", self.problem.log_base) if self.by_entropy else (self.criterion, "2")
        return Group(
            rows, counts, impurity.impurity_of_counts(sheet, self.naming.but(minor=minor), measure, counts, base)
        )

    def ways(self, sheet: Sheet, feature: str, rows: Sequence[Row]) -> list[list[Test]]:
        """Each way to split the rows on a feature, as the tests of its branches."""
        if feature in self.data.numeric:
            distinct = {value_of(row.number(feature)): row.number(feature) for row in rows}
            ranked = [distinct[value] for value in sorted(distinct, key=order)]
            cuts = [
                sheet.step(MIDPOINT, feature=feature, i=i, a=a, b=b) for i, (a, b) in enumerate(pairwise(ranked), 1)
            ]
            return [[Test(feature, "<=", cut), Test(feature, ">", cut)] for cut in cuts]
        present = {row.label(feature) for row in rows}
        values = [value for value in self.data.values(feature) if value in present]
        if len(values) <= 2 or self.problem.branches == "per-value":
            return [[Test(feature, "=", (value,)) for value in values]]
        if len(values) > MOST_VALUES_TO_GROUP:
            cause = f"'{feature}' has {len(values)} values; two-way splits take at most {MOST_VALUES_TO_GROUP}."
            raise ProblemError(cause, "Use 'branches: per-value', or leave it out with 'features'.", "branches")
        sides = [side for size in range(1, len(values) // 2 + 1) for side in combinations(values, size)]
        sides = [side for side in sides if 2 * len(side) < len(values) or values[0] in side]
        return [[Test(feature, "=", side), Test(feature, "!=", side)] for side in sides]

    def split(
        self, sheet: Sheet, node: str, parent: Group, tests: Sequence[Test], way: str, minor: bool = False
    ) -> Split:
        branches = {
            test: self.group(sheet.at(group=f"{node},{test}", rows=test), list(filter(test.passes, parent.rows)), minor)
            for test in tests
        }
        return self.scored(sheet.at(split=way), parent, branches)

    def scored(self, sheet: Sheet, parent: Group, branches: dict[Test, Group], minor: bool = False) -> Split:
        parts = [group.impurity for group in branches.values()]
        sizes = [len(group.rows) for group in branches.values()]
        after = sheet.step(
            self.mean_info.but(minor=minor), H=parts, I=parts, SSE=parts, n_branch=sizes, n=len(parent.rows)
        )
        return Split(branches, after, sheet.step(GAIN.but(minor=minor), before=parent.impurity, after=after))

    def best_split(self, sheet: Sheet, node: str, parent: Group, feature: str) -> Split:
        ways = self.ways(sheet, feature, parent.rows)
        if len(ways) == 1:
            best = self.split(sheet, node, parent, ways[0], feature)
        else:
            splits = {str(way[0]): self.split(sheet, node, parent, way, str(way[0]), minor=True) for way in ways}
            winner = sheet.choose(
                BEST_WAY.but(minor=feature in self.data.numeric),
                "max",
                {name: s.gain for name, s in splits.items()},
                feature=feature,
            )
            lines = [
                [
                    name,
                    *(group.impurity for group in s.branches.values()),
                    s.mean_info,
                    mark(s.gain, name == winner.value),
                ]
                for name, s in splits.items()
            ]
            sheet.table(
                ["split", "left", "right", self.columns[1], "gain"],
                lines,
                title=f"Ways to split {feature}",
                legend="the best",
            )
            best = self.scored(sheet.at(split=feature), parent, splits[winner.value].branches, minor=True)
        if feature in self.data.numeric:
            cut = next(iter(best.branches)).against
            sheet.found(
                THRESHOLD.but(minor=len(ways) == 1),
                cut,
                uses=winner if len(ways) > 1 else (),
                feature=feature,
                because="the best midpoint",
            )
        return self.with_ratio(sheet.at(split=feature), best) if self.by_entropy else best

    def with_ratio(self, sheet: Sheet, split: Split) -> Split:
        minor = self.criterion != "gain-ratio"
        sizes = [len(group.rows) for group in split.branches.values()]
        info = impurity.impurity_of_counts(sheet, SPLIT_INFO.but(minor=minor), "entropy", sizes, self.problem.log_base)
        ratio = sheet.step(GAIN_RATIO.but(minor=minor), gain=split.gain, split_info=info)
        return Split(split.branches, split.mean_info, split.gain, info, ratio)

    @property
    def columns(self) -> tuple[str, str]:
        """What the impurity of a branch, and of a whole split, are called."""
        return (
            ("H", "mean info")
            if self.by_entropy
            else ("SSE", "total")
            if self.criterion == "sse"
            else ("I", "weighted")
        )

    def merit(self, split: Split) -> Step:
        return split.ratio if split.ratio and self.criterion == "gain-ratio" else split.gain

    def show(self, sheet: Sheet, splits: dict[str, Split], winner: str) -> None:
        """A line for each branch, with its feature's scores on the last."""
        by_ratio, regress = self.criterion == "gain-ratio", self.criterion == "sse"
        lines = []
        for feature, split in splits.items():
            scores = [split.mean_info, split.gain, *([split.split_info, split.ratio] if by_ratio else [])]
            scores[-1] = mark(scores[-1], feature == winner)
            for i, (test, group) in enumerate(split.branches.items(), 1):
                summary = [group.summary] if regress else list(group.summary)
                lines.append(
                    [
                        str(test),
                        *summary,
                        group.impurity,
                        *(scores if i == len(split.branches) else [None] * len(scores)),
                    ]
                )
        header = ["branch", *(["mean"] if regress else self.data.classes), *self.columns, "gain"]
        sheet.table(header + ["split info", "ratio"] * by_ratio, lines, legend="the best")
