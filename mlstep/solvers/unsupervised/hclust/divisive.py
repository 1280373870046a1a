"""From the top down: a splinter group leaves the widest cluster, until every row is on its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from mlstep.engine import Rule, Sheet, Slip, Step, compare, mark
from mlstep.engine.sheet import Best
from mlstep.errors import counted
from mlstep.solvers.shared.pairs import MOST_SHOWN, Pairs, rough
from mlstep.solvers.unsupervised.hclust.tree import HEIGHT, MOST_BY_HAND, Cluster, Fork, label

DIAMETER = Rule(
    "diameter[{split},{first}]",
    "diameter({cluster})",
    None,
    "Diameter of {cluster}",
    idea="Find the two rows of the cluster that are farthest apart, and read off their entry.",
)
WIDEST = Rule(
    "widest[{split}]", "split({split})", None, "Cluster divided in split {split}", idea="Take the widest cluster."
)
SPLIT_HEIGHT = HEIGHT.but(
    id="height[{split}]",
    symbol="height({split})",
    title="Height of split {split}",
    idea="The height is the diameter of the cluster that is split.",
)
TO_REST = Rule(
    "to_rest[{split},{move},{row}]",
    "rest({row})",
    "sum(d) / n",
    "Mean from {row} to the rest of its cluster (split {split}, move {move})",
    idea="Average its entries for the other rows that have not left.",
    where="d runs over its entries for the n other rows that have not left",
    slips=[Slip("self-counted", "sum(d) / (n + 1)", "You counted the row itself. Divide by the {n} others.")],
)
TO_GROUP = Rule(
    "to_group[{split},{move},{row}]",
    "group({row})",
    "sum(d) / n",
    "Mean from {row} to the splinter group (split {split}, move {move})",
    idea="Average its entries for the rows that have left.",
    where="d runs over its entries for the n rows of the splinter group",
)
PULL = Rule(
    "pull[{split},{move},{row}]",
    "pull({row})",
    "rest - group",
    "How much closer {row} is to the splinter group than to the rest (split {split}, move {move})",
    idea="Subtract the two means, so that a row closer to the splinter group comes out above 0.",
    slips=[Slip("sign-lost", "group - rest", "You subtracted the other way. Above 0 means closer to the group.")],
)
STARTER = Rule(
    "starter[{split}]",
    "starter({split})",
    None,
    "Row that starts the splinter group in split {split}",
    idea="Take the row that is farthest from the others on average.",
)
FOLLOWER = Rule(
    "follower[{split},{move}]",
    "follower",
    None,
    "Next row to join the splinter group (split {split}, move {move})",
    idea="Take the row with the largest pull, if that is above 0.",
)


def _for_all_rows(rule: Rule, formula: str) -> Rule:
    id_, symbol = rule.id.replace(",{row}", ""), rule.symbol.removesuffix("({row})")
    return Rule(id_, symbol, formula, rule.title.replace("{row}", "each row"), minor=True)


# A large cluster's means are vectors, updated as each row leaves. A step for each would pass the limits.
ALL_FIRST = _for_all_rows(TO_REST, "sum_rows(D) / n")
ALL_TO_REST = _for_all_rows(TO_REST, "((n + 1) * before - d) / n")
ALL_TO_GROUP = _for_all_rows(TO_GROUP, "((n - 1) * before + d) / n")
ALL_PULLS = _for_all_rows(PULL, "rest - group")


@dataclass(frozen=True)
class Means:
    """For each row that has not left."""

    rest: dict[str, Any]
    group: dict[str, Any]
    pull: dict[str, Any]


@dataclass(frozen=True)
class Splitter:
    pairs: Pairs
    similar: bool

    @property
    def farthest(self) -> Best:
        return "min" if self.similar else "max"

    def entries(self, row: str, others: Sequence[str]) -> list[Any]:
        return [self.pairs.between(row, other) for other in others if other != row]

    def signed(self, pull: Rule) -> Rule:
        return pull.using(rest="group", group="rest") if self.similar else pull

    def diameter(self, sheet: Sheet, cluster: Cluster) -> Step:
        a, b = (min if self.similar else max)(combinations(cluster, 2), key=lambda p: rough(self.pairs.entries[p]))
        at = sheet.at(first=cluster[0], cluster=label(cluster))
        return at.found(DIAMETER, self.pairs.entries[a, b], because=f"from {a} to {b}")

    def first_means(self, sheet: Sheet, rows: Cluster) -> dict[str, Any]:
        if len(rows) <= MOST_SHOWN:
            return {row: sheet.step(TO_REST, row=row, d=self.entries(row, rows), n=len(rows) - 1) for row in rows}
        matrix = [[self.pairs.between(a, b) for b in rows] for a in rows]
        return dict(zip(rows, sheet.step(ALL_FIRST, D=matrix, n=len(rows) - 1), strict=True))

    def next_means(self, sheet: Sheet, rest: list[str], group: list[str], before: Means) -> Means:
        if len(rest) + len(group) > MOST_SHOWN:
            d = self.entries(group[-1], rest)
            a = sheet.step(ALL_TO_REST, before=[before.rest[row] for row in rest], d=d, n=len(rest) - 1)
            b = sheet.step(ALL_TO_GROUP, before=[before.group.get(row, 0) for row in rest], d=d, n=len(group))
            pulls = sheet.step(self.signed(ALL_PULLS), rest=a, group=b)
            return Means(*(dict(zip(rest, vector, strict=True)) for vector in (a, b, pulls)))
        means = Means({}, {}, {})
        for row in rest:
            at = sheet.at(row=row)
            means.rest[row] = at.step(TO_REST, d=self.entries(row, rest), n=len(rest) - 1)
            means.group[row] = at.step(TO_GROUP, d=self.entries(row, group), n=len(group))
            means.pull[row] = at.step(self.signed(PULL), rest=means.rest[row], group=means.group[row])
        return means

    def splinter(self, sheet: Sheet, rows: Cluster) -> list[str]:
        """The rows that leave."""
        if len(rows) == 2:
            return [rows[0]]
        small = len(rows) <= MOST_SHOWN
        means = Means(self.first_means(sheet.at(move=1), rows), {}, {})
        group = [sheet.choose(STARTER, self.farthest, means.rest).value]
        if small:
            sheet.table(["row", "mean to the rest"], means.rest.items(), decimals=True)
        while len(rest := [row for row in rows if row not in group]) > 1:
            at = sheet.at(move=len(group) + 1)
            means = self.next_means(at, rest, group, means)
            drawn = {row: pull for row, pull in means.pull.items() if compare(pull, 0) > 0}
            if small:
                lines = [[row, means.rest[row], means.group[row], mark(means.pull[row], row in drawn)] for row in rest]
                sheet.table(["row", "rest", "group", "pull"], lines, legend="closer to the splinter group")
            if not drawn:
                left = "" if small else f"The splinter group has grown to {counted(len(group), 'row')}. "
                sheet.note(f"{left}No pull is above 0, so no other row follows.")
                break
            group.append(at.choose(FOLLOWER if small else FOLLOWER.but(minor=True), "max", means.pull).value)
        return group


def divide(sheet: Sheet, pairs: Pairs, similar: bool) -> list[Fork]:
    """The splits, from the top."""
    splitter, n = Splitter(pairs, similar), len(pairs.names)
    position = {name: i for i, name in enumerate(pairs.names)}
    clusters: list[Cluster] = [pairs.names]
    diameters: dict[Cluster, Step] = {}
    forks = []
    why = "The most distant row leaves the widest cluster; rows closer to it follow."
    for number in range(1, n):
        with sheet.section(f"Split {number}", why, repeated=n > MOST_BY_HAND):
            at = sheet.at(split=number)
            wide = {label(cluster): cluster for cluster in clusters if len(cluster) > 1}
            diameters |= {c: splitter.diameter(at, c) for c in wide.values() if c not in diameters}
            whole, *others = wide.values()
            choice = (
                [at.choose(WIDEST, splitter.farthest, {k: diameters[c] for k, c in wide.items()})] if others else []
            )
            whole = wide[choice[0].value] if choice else whole
            height = at.found(SPLIT_HEIGHT, diameters[whole], uses=choice)
            group = set(splitter.splinter(at, whole))
            a = tuple(row for row in whole if (row in group) == (whole[0] in group))
            b = tuple(row for row in whole if row not in a)
            sheet.note("{whole} splits into {a} and {b}.", whole=label(whole), a=label(a), b=label(b))
        forks.append(Fork(whole, (a, b), height))
        clusters = sorted([*(c for c in clusters if c != whole), a, b], key=lambda cluster: position[cluster[0]])
    return forks
