"""A run of k-means, with its sums of squares, the elbow and the queries."""

from itertools import pairwise

from mlstep.engine import UNDEFINED, Rule, Sheet, Step
from mlstep.engine.figures import Points
from mlstep.errors import counted
from mlstep.problem import Dataset, ProblemError, Row, read_data
from mlstep.solvers.shared import plots
from mlstep.solvers.shared.learner import PREDICTION
from mlstep.solvers.shared.spread import spread_of
from mlstep.solvers.unsupervised.kmeans.iteration import ASSIGN, DISTANCE, Clustering, cluster
from mlstep.solvers.unsupervised.kmeans.keys import Problem
from mlstep.solvers.unsupervised.kmeans.starts import is_farthest_first, labelled

QUERY_DISTANCE = DISTANCE.but(id="distance[final,{row},{cluster}]", title="Distance from {row} to centroid {cluster}")
FALL = Rule("fall[{k}]", "fall({k})", "before - WCSS", "Fall in WCSS on going to k = {k}", minor=True)


def quality(sheet: Sheet, problem: Problem, found: Clustering) -> Step:
    with sheet.section("How good they are", "Tight clusters have a small WCSS, and well-separated ones a large BCSS."):
        if problem.metric != "euclidean" or problem.centre != "mean":
            sheet.note("These always use squared Euclidean distances and the clusters' means.")
        groups = {str(i): list(map(found.space.point, rows)) for i, rows in enumerate(found.members, 1) if rows}
        return spread_of(sheet, groups).wcss


def elbow(sheet: Sheet, problem: Problem, data: Dataset, known: dict[int, Step]) -> None:
    with sheet.section("The elbow", "WCSS falls as k grows; a good k is where it stops falling fast."):
        for k in problem.elbow or ():
            if k not in known:
                with sheet.nested(f"elbow[{k}]", f"k = {k}") as inner:
                    known[k] = quality(inner, problem, cluster(inner, problem, data, k))
        pairs = sorted(known.items())
        falls = [sheet.step(FALL, k=k, before=before, WCSS=wcss) for (_, before), (k, wcss) in pairwise(pairs)]
        lines = [[*pair, fall] for pair, fall in zip(pairs, [None, *falls], strict=True)]
        sheet.table(["k", "WCSS", "fall"], lines, decimals=True)
        sheet.plot(lambda: plots.curve_plot("WCSS against k", "k", "WCSS", pairs))


def place(sheet: Sheet, found: Clustering, query: Row) -> Step:
    with sheet.section(f"The cluster of {query.name}", "A new point joins the nearest final centroid.", repeated=True):
        x = found.space.point(query)
        d = {
            str(i): found.space.distance(sheet, QUERY_DISTANCE, x, list(centroid), row=query.name, cluster=i)
            for i, centroid in enumerate(found.centroids, 1)
        }
        rule = PREDICTION.but(idea=ASSIGN.idea, title="Cluster of {query}")
        if (nearest := sheet.choose(rule, "min", d, query=query.name)).value is UNDEFINED:
            sheet.note("It is all zeros, or has no value at all, so this metric gives it no distance.")
        return nearest


def solve(sheet: Sheet, problem: Problem) -> None:
    data = read_data(sheet, problem)
    sheet.question("Cluster the rows by k-means.")
    largest = max(problem.elbow or (0,))
    if largest > len(data.rows):
        cause = f"k cannot be {largest}, which is more than the {counted(len(data.rows), 'row')}."
        raise ProblemError(cause, "Remove it.", "elbow")
    centroids_given = problem.start_rows or (problem.centroids and not is_farthest_first(problem.centroids))
    found = cluster(sheet, problem, data, None if problem.k or centroids_given else largest or None)
    if plots.is_drawable(data):
        groups = {f"cluster {i}": rows for i, rows in enumerate(found.members, 1)}
        centroids = Points("centroids", list(map(plots.in_plane, found.centroids)), special=True)
        sheet.plot(lambda: plots.scatter("The clusters", data, centroids, groups=groups, square=True))
    sheet.answer(found.clusters, *found.centroids)
    if not labelled(found.space):
        sheet.answer(wcss := quality(sheet, problem, found))
        if problem.elbow:
            elbow(sheet, problem, data, {len(found.centroids): wcss})
    elif problem.elbow:
        raise ProblemError("Labels have no means, so there is no WCSS to compare.", "Leave out 'elbow'.", "elbow")
    sheet.answer(*(place(sheet, found, query) for query in data.queries))
