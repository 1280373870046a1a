"""How points spread within and between groups."""

from dataclasses import dataclass
from typing import Any

from mlstep.engine import Rule, Sheet, Slip, Step

MEAN = Rule("mean[{cluster}]", "m_{cluster}", "sum_rows(x) / n", "Mean of cluster {cluster}", minor=True)
GRAND_MEAN = Rule("grand_mean", "m", "sum_rows(x) / n", "Mean of all the rows", idea="Average all the points.")
SQUARES = Rule(
    "ss[{cluster}]",
    "SS({cluster})",
    "sum((x - m)^2)",
    "Sum of squares of cluster {cluster}",
    idea="Add the squared Euclidean distances from the cluster's points to their mean.",
    slips=[Slip("mean-for-sum", "sum((x - m)^2) / n", "You averaged the squared distances. Just add them.")],
)
WCSS = Rule("wcss", "WCSS", "sum(SS)", "Within-cluster sum of squares", idea="Add the clusters' sums of squares.")
OFFSET = Rule(
    "offset[{cluster}]",
    "offset({cluster})",
    "sum((m_c - m)^2)",
    "Squared distance from cluster {cluster} to the grand mean",
    idea="Square and add the differences between the two means.",
)
BCSS = Rule(
    "bcss",
    "BCSS",
    "sum(n * offset)",
    "Between-cluster sum of squares",
    idea="Weight each cluster's squared distance from the grand mean by its size.",
    slips=[Slip("sizes-left-out", "sum(offset)", "You left out the sizes. Multiply each term by its cluster's rows.")],
)


@dataclass(frozen=True)
class Spread:
    means: dict[str, Step]
    squares: dict[str, Step]
    wcss: Step
    bcss: Step


def spread_of(sheet: Sheet, groups: dict[str, list[Any]], mean: Rule = MEAN) -> Spread:
    """How named groups of points spread. Pass another `mean` where the means are new to the student."""
    everything = [x for points in groups.values() for x in points]
    grand = sheet.step(GRAND_MEAN, x=everything, n=len(everything))
    means, squares, offsets = {}, {}, {}
    for name, x in groups.items():
        at = sheet.at(cluster=name)
        means[name] = at.step(mean, x=x, n=len(x))
        squares[name] = at.step(SQUARES, x=x, m=means[name], n=len(x))
        offsets[name] = at.step(OFFSET, m_c=means[name], m=grand)
    lines = [[name, len(x), means[name], squares[name], offsets[name]] for name, x in groups.items()]
    sheet.table(["cluster", "n", "mean", "SS", "offset"], lines)
    wcss = sheet.step(WCSS, SS=squares.values())
    return Spread(means, squares, wcss, sheet.step(BCSS, n=map(len, groups.values()), offset=offsets.values()))
