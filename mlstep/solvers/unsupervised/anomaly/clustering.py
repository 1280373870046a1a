"""The cluster method: an anomaly is far from its own centroid."""

from mlstep.engine import UNDEFINED, Rule, Sheet, Slip, Step
from mlstep.problem import Dataset
from mlstep.solvers.shared.pairs import defined
from mlstep.solvers.unsupervised.anomaly.keys import Problem
from mlstep.solvers.unsupervised.anomaly.verdict import SCORE, Case, cases_of, explain_undefined, tabulate
from mlstep.solvers.unsupervised.kmeans import Clustering, cluster

OWN_DISTANCE = SCORE.but(title="Distance from {row} to its own centroid")
DISTANCE = Rule("distance[{row},{cluster}]", "d({row}, c_{cluster})", None, "Distance from {row} to centroid {cluster}")
NEAREST = Rule("cluster[{row}]", "cluster({row})", None, "Cluster of {row}", idea="Take the nearest centroid.")
CENTROID = Rule(
    "centroid[{cluster}]",
    "c_{cluster}",
    None,
    "Final centroid {cluster} of k-means",
    idea="Assign the rows and move the centroids until nothing changes.",
)
SIZE = Rule("size[{cluster}]", "n({cluster})", None, "Rows in cluster {cluster}", minor=True)
MEDIAN = Rule(
    "median[{cluster}]",
    "typical({cluster})",
    "median(d)",
    "Median distance in cluster {cluster}",
    idea="Sort the distances of the cluster's rows, and take the middle one.",
    slips=[Slip("mean-for-median", "mean(d)", "That is the mean, which the anomaly itself pulls up. Take the median.")],
)
RELATIVE = Rule(
    "relative[{row}]",
    "relative({row})",
    "score / typical",
    "Relative distance of {row}",
    idea="Divide its distance by the median distance in its cluster.",
)
ODDEST = Rule(
    "oddest",
    "oddest for its cluster",
    None,
    "Row that is most unusual for its own cluster",
    idea="Take the largest relative distance.",
)


def _placed(case: Case, found: Clustering, centroids: dict[str, Step]) -> tuple[str, Step]:
    """Its cluster, and its distance to that centroid."""
    space, x = found.space, found.space.point(case.row)
    if not case.is_query:
        own = next(str(i) for i, rows in enumerate(found.members, 1) if case.row in rows)
        return own, space.distance(case.sheet, OWN_DISTANCE, x, list(centroids[own]))
    d = {name: defined(space.distance(case.sheet, DISTANCE, x, list(c), cluster=name)) for name, c in centroids.items()}
    nearest = case.sheet.choose(NEAREST, "min", d)
    rule = OWN_DISTANCE.but(idea="It is the distance to the nearest centroid.")
    return nearest.value, case.sheet.found(rule, d[nearest.value], uses=nearest)


def far_from_centroid(sheet: Sheet, problem: Problem, data: Dataset) -> dict[Case, Step]:
    with sheet.section("The clusters", "First find the usual groups, by k-means."):
        with sheet.nested("kmeans", "k-means") as inner:
            found = cluster(inner, problem, data)
        centroids, lines = {}, []
        for i, (centroid, rows) in enumerate(zip(found.centroids, found.members, strict=True), 1):
            centroids[str(i)] = sheet.found(CENTROID, centroid, uses=found.clusters, cluster=i)
            size = sheet.count(SIZE, [row.name for row in rows], uses=found.clusters, cluster=i)
            lines.append([i, size, centroids[str(i)]])
        sheet.table(["cluster", "size", "centroid"], lines)
        if any(len(rows) == 1 for rows in found.members):
            sheet.note("A row alone in its cluster scores 0, however odd it is. A tiny cluster is itself suspect.")
    with sheet.section("Distances to the centroids", "The score is the distance from a row to its own centroid."):
        placed = {case: _placed(case, found, centroids) for case in cases_of(sheet, data)}
        tabulate(sheet, ["cluster", "score"], placed)
    with sheet.section("Allowing for spread", "The same distance is more surprising in a tight cluster."):
        medians = {}
        for name in centroids:
            if d := [score for case, (own, score) in placed.items() if own == name and not case.is_query]:
                medians[name] = sheet.step(MEDIAN, cluster=name, d=d)
        relative = {
            case: case.sheet.step(RELATIVE, score=score, typical=medians.get(own, 0))
            for case, (own, score) in placed.items()
        }
        tabulate(sheet, ["cluster", "score", "relative"], {case: [*placed[case], relative[case]] for case in placed})
        explain_undefined(sheet, relative, "A cluster whose median distance is 0 gives no relative distances.")
        known = {case.name: step for case, step in relative.items() if step.value is not UNDEFINED}
        if known:
            sheet.choose(ODDEST, "max", known)
    return {case: score for case, (_, score) in placed.items()}
