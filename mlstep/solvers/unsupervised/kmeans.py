"""k-means: give each point to its nearest centroid, move each centroid to its points' mean, and repeat."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, count
from random import Random
from typing import Any, Literal

from mlstep.engine import UNDEFINED, Rule, Sheet, Slip, Step, Worked, mark, value_of
from mlstep.engine.figures import Points
from mlstep.engine.values import equal
from mlstep.errors import counted
from mlstep.problem import Dataset, ProblemError, Row, TableProblem, checked, key, read_data, setting
from mlstep.problem.table import is_number
from mlstep.problem.types import Count, Many, Names, Vector, as_list
from mlstep.solvers.shared import plots
from mlstep.solvers.shared.distances import MetricKeys, Space
from mlstep.solvers.shared.learner import PREDICTION
from mlstep.solvers.shared.spread import sums_of_squares
from mlstep.solvers.shared.stories import STORIES, Level, by_level, distinct_points, row_names, table_text


class KMeansKeys(MetricKeys):
    k: Count | None = setting(None, "The number of clusters; by default, of the centroids given.")
    centroids: Any = key(None, "Where to start: coordinates, row names, or farthest-first (the default).")
    start_rows: Names | None = key(None, "Rows to start from, where their names are numbers.")
    iterations: Count | None = setting(None, "The most iterations; by default, until nothing moves.")
    centre: Literal["mean", "medoid"] = setting("mean", "What a centroid moves to.")


class Problem(KMeansKeys, TableProblem):
    elbow: Many[Count] | None = key(None, "Values of k whose WCSS is compared.")


START = Rule("start[{cluster}]", "c_{cluster}", None, "Starting centroid {cluster}", minor=True)
START_DISTANCE = Rule(
    "start_distance[{row},{cluster}]",
    "d({row}, c_{cluster})",
    None,
    "Distance from {row} to starting centroid {cluster}",
)
GAP = Rule(
    "gap[{cluster},{row}]",
    "gap({row})",
    "min(d)",
    "Distance from {row} to the nearest of the centroids before {cluster}",
    minor=True,
)
FARTHEST = Rule(
    "farthest[{cluster}]",
    "start({cluster})",
    None,
    "Row that starts cluster {cluster}",
    idea="Take the row farthest from its nearest centroid so far.",
)
DISTANCE = Rule(
    "distance[{iteration},{row},{cluster}]",
    "d({row}, c_{cluster})",
    None,
    "Distance from {row} to centroid {cluster} in iteration {iteration}",
)
ASSIGN = Rule(
    "assign[{iteration},{row}]",
    "cluster({row})",
    None,
    "Cluster of {row} in iteration {iteration}",
    idea="Take the nearest centroid.",
)
CENTROID = Rule(
    "centroid[{iteration},{cluster}]",
    "c_{cluster}",
    "sum_rows(x) / n",
    "Centroid {cluster} after iteration {iteration}",
    idea="Average the cluster's points, one coordinate at a time.",
    slips=[
        Slip(
            "old-centroid-included",
            "(sum_rows(x) + old) / (n + 1)",
            "You averaged the old centroid in. Use only the points.",
        ),
        Slip("sum-for-mean", "sum_rows(x)", "That is the sum of the points. Divide by {n}."),
    ],
)
PLACED = CENTROID.but(formula=None, slips=(), idea="The centroid is the medoid; that of an empty cluster stays put.")
BETWEEN = Rule("between[{a},{b}]", "d({a}, {b})", None, "Distance from {a} to {b}", minor=True)
TOTAL = Rule(
    "total_distance[{iteration},{row}]",
    "total({row})",
    "sum(d)",
    "Total distance from {row} to its cluster",
    idea="Add its distances to the other members.",
)
MEDOID = Rule(
    "medoid[{iteration},{cluster}]",
    "medoid({cluster})",
    None,
    "Medoid of cluster {cluster}",
    idea="Take the member with the least total distance.",
)
CLUSTERS = Rule(
    "clusters", "clusters", None, "Clusters", idea="Group the rows by their last assignment.", kind="partition"
)
ITERATIONS = Rule("iterations", "iterations", None, "Iterations", idea="Count them all, the last one too.")


@dataclass(frozen=True)
class Clustering:
    space: Space
    centroids: list[Step]
    members: list[list[Row]]
    clusters: Step


def given_starts(sheet: Sheet, keys: KMeansKeys, data: Dataset, space: Space) -> list[Step]:
    typed = keys.centroids
    if isinstance(typed, str) and typed.lower().replace("_", "-") == "farthest-first":
        typed = None
    entries = list(typed.values()) if isinstance(typed, dict) else [] if typed is None else as_list(typed)
    starts = [(space.point(row), f"row {row.name}") for row in data.named(keys.start_rows or (), "start_rows")]
    for i, entry in enumerate(entries):
        if isinstance(entry, str) and not is_number(entry) and not entry.startswith("("):
            starts += [(space.point(row), f"row {row.name}") for row in data.named([entry], "centroids")]
        elif len(point := checked(Vector, entry, ("centroids", i))) == len(data.features):
            starts.append((point, "given"))
        else:
            cause = (
                f"Centroid {i + 1} has {counted(len(point), 'coordinate')}, but the points have {len(data.features)}."
            )
            raise ProblemError(
                cause, "Give each as a list. To start from numbered rows, use 'start_rows'.", ("centroids", i)
            )
    return [sheet.found(START, point, cluster=i, because=because) for i, (point, because) in enumerate(starts, 1)]


def farthest_first(sheet: Sheet, data: Dataset, space: Space, centroids: list[Step], k: int) -> list[Step]:
    centroids = centroids or [sheet.found(START, space.point(data.rows[0]), cluster=1, because="the first row")]
    distances: dict[str, list[Step]] = {row.name: [] for row in data.rows}
    while len(centroids) < k:
        for row, found in zip(data.rows, distances.values(), strict=True):
            for i in range(len(found), len(centroids)):
                found.append(
                    space.distance(
                        sheet, START_DISTANCE, space.point(row), list(centroids[i]), row=row.name, cluster=i + 1
                    )
                )
        at = sheet.at(cluster=len(centroids) + 1)
        gaps = {name: at.step(GAP, row=name, d=found) for name, found in distances.items()}
        sheet.table(
            ["row", *(f"d(c{i + 1})" for i in range(len(centroids))), "nearest"],
            [[name, *distances[name], gaps[name]] for name in gaps],
        )
        winner = defined(at.choose(FARTHEST, "max", gaps))
        centroids.append(at.found(START, space.point(*data.named([winner.value], ())), uses=winner))
    return centroids


def defined(choice: Step) -> Step:
    if choice.value is UNDEFINED:
        raise ProblemError(
            "A point or centroid is all zeros, so it has no distance by this metric.", "Use another metric.", "metric"
        )
    return choice


def assign(sheet: Sheet, data: Dataset, space: Space, centroids: Sequence[Step]) -> dict[Row, Step]:
    chosen, lines = {}, []
    for row in data.rows:
        at = sheet.at(row=row.name)
        d = {
            str(i): space.distance(at, DISTANCE, space.point(row), list(c), cluster=i)
            for i, c in enumerate(centroids, 1)
        }
        chosen[row] = defined(at.choose(ASSIGN, "min", d))
        lines.append([row.name, *(mark(step, i == chosen[row].value) for i, step in d.items()), chosen[row]])
    sheet.table(["row", *(f"d(c{i + 1})" for i in range(len(centroids))), "cluster"], lines, legend="nearest")
    return chosen


def medoid(sheet: Sheet, space: Space, members: Sequence[Row], between: dict[frozenset[Row], Step]) -> Step:
    for a, b in combinations(members, 2):
        if frozenset((a, b)) not in between:
            between[frozenset((a, b))] = space.distance(
                sheet, BETWEEN, space.point(a), space.point(b), a=a.name, b=b.name
            )
    totals = {
        a.name: sheet.step(TOTAL, row=a.name, d=[between[frozenset((a, b))] for b in members if b is not a])
        for a in members
    }
    sheet.table(["member", "total distance"], totals.items())
    winner = defined(sheet.choose(MEDOID, "min", totals))
    return sheet.found(
        PLACED,
        space.point(next(row for row in members if row.name == winner.value)),
        uses=winner,
        because=f"row {winner.value}",
    )


def iterate(sheet: Sheet, keys: KMeansKeys, data: Dataset, space: Space, centroids: list[Step]) -> Clustering:
    seen: list[Any] = []
    between: dict[frozenset[Row], Step] = {}
    for iteration in count(1):
        seen.append(value_of(centroids))
        with sheet.section(
            f"Iteration {iteration}",
            "Each row joins its nearest centroid; then each centroid moves to the middle of its rows.",
            repeated=True,
        ):
            chosen = assign(sheet.at(iteration=iteration), data, space, centroids)
            members = [[row for row in data.rows if chosen[row].value == str(i + 1)] for i in range(len(centroids))]
            for i, rows in enumerate(members):
                at, old = sheet.at(iteration=iteration, cluster=i + 1), centroids[i]
                if not rows:
                    centroids[i] = at.found(PLACED, old, because="the cluster is empty, so its centroid stays")
                elif keys.centre == "medoid":
                    centroids[i] = medoid(at, space, rows, between)
                else:
                    centroids[i] = at.step(
                        CENTROID, x=map(space.point, rows), n=len(rows), old=old, uses=[chosen[row] for row in rows]
                    )
            lines = [
                [i, ", ".join(row.name for row in rows) if len(rows) <= 12 else counted(len(rows), "row"), c]
                for i, (rows, c) in enumerate(zip(members, centroids, strict=True), 1)
            ]
            sheet.table(["cluster", "rows", "new centroid"], lines)
        repeats = [equal(earlier, value_of(centroids)) for earlier in seen]
        if any(repeats) or iteration == keys.iterations:
            break
    with sheet.section("The clusters", "The rows stay where the last iteration put them."):
        because = (
            "nothing moved in the last"
            if repeats[-1]
            else "the centroids go round in a cycle"
            if any(repeats)
            else "the limit"
        )
        sheet.found(ITERATIONS, len(seen), uses=centroids, because=because)
        clusters = sheet.found(CLUSTERS, [[row.name for row in rows] for rows in members], uses=chosen.values())
    return Clustering(space, centroids, members, clusters)


def cluster(sheet: Sheet, keys: KMeansKeys, data: Dataset, k: int | None = None) -> Clustering:
    """Run k-means. A `k` given here takes the first so many of the starting centroids."""
    space = Space.of(sheet, keys, data)
    for row in data.rows:
        data.with_features(f for f in data.features if f not in space.ranks).vector(row)
    with sheet.section("Starting centroids", "The result depends on where the centroids start."):
        starts = given_starts(sheet, keys, data, space)[:k]
        k = k or keys.k or len(starts)
        if not k:
            raise ProblemError("The number of clusters is not given.", "Add 'k: 2', or list the 'centroids'.", "k")
        if not len(starts) <= k <= len(data.rows):
            what = (
                f"{len(starts)} centroids are given"
                if k < len(starts)
                else f"there are only {counted(len(data.rows), 'row')}"
            )
            raise ProblemError(f"k is {k}, but {what}.", "Change k.", "k")
        sheet.foresee(2 * len(data.rows) * (k + 1), "k", "Use fewer rows or clusters.")
        sheet.convention("k", str(k))
        centroids = farthest_first(sheet, data, space, starts, k)
        sheet.table(["cluster", "centroid"], enumerate(centroids, 1))
    return iterate(sheet, keys, data, space, centroids)


def quality(sheet: Sheet, found: Clustering) -> Step:
    with sheet.section("How good they are", "Tight clusters have a small WCSS, and well-separated ones a large BCSS."):
        groups = {str(i): list(map(found.space.point, rows)) for i, rows in enumerate(found.members, 1) if rows}
        return sums_of_squares(sheet, groups)[0]


def elbow(sheet: Sheet, problem: Problem, data: Dataset, known: dict[int, Step]) -> None:
    with sheet.section("The elbow", "WCSS falls as k grows; a good k is where it stops falling fast."):
        for k in problem.elbow or ():
            if k > len(data.rows):
                raise ProblemError(f"k cannot be {k}: there are only {len(data.rows)} rows.", "Remove it.", "elbow")
            if k not in known:
                with sheet.nested(f"elbow[{k}]", f"k = {k}") as inner:
                    known[k] = quality(inner, cluster(inner, problem, data, k))
        pairs = sorted(known.items())
        sheet.table(["k", "WCSS"], pairs, decimals=True)
        sheet.plot(lambda: plots.curve_plot("WCSS against k", "k", "WCSS", pairs))


def solve(sheet: Sheet, problem: Problem) -> None:
    data = read_data(sheet, problem)
    sheet.question("Cluster the rows by k-means.")
    default_k = (
        max(problem.elbow) if problem.elbow and not (problem.k or problem.centroids or problem.start_rows) else None
    )
    found = cluster(sheet, problem, data, min(default_k, len(data.rows)) if default_k else None)
    if plots.is_drawable(data):
        groups = {f"cluster {i}": rows for i, rows in enumerate(found.members, 1)}
        centroids = Points("centroids", list(map(plots.in_plane, found.centroids)), special=True)
        sheet.plot(lambda: plots.scatter("The clusters", data, centroids, groups=groups, square=True))
    wcss = quality(sheet, found)
    sheet.answer(found.clusters, *found.centroids, wcss)
    if problem.elbow:
        elbow(sheet, problem, data, {len(found.centroids): wcss})
    for query in data.queries:
        with sheet.section(f"The cluster of {query.name}", "A new point joins the nearest of the final centroids."):
            at, x = sheet.at(iteration="final", row=query.name), found.space.point(query)
            d = {
                str(i): found.space.distance(at, DISTANCE, x, list(c), cluster=i)
                for i, c in enumerate(found.centroids, 1)
            }
            sheet.answer(sheet.choose(PREDICTION.but(idea=ASSIGN.idea), "min", d, query=query.name))


def propose(rng: Random, level: Level) -> dict[str, Any]:
    story = rng.choice(STORIES)
    n, features, k = by_level(level, (5, 1, 2), (6, 2, 2), (8, 2, 3))
    return {
        "title": f"Groups by {' and '.join(story.numbers[:features])}",
        "data": table_text(
            story.numbers[:features], distinct_points(rng, n, features, high=15 if features == 1 else 9)
        ),
        "k": k,
        "centroids": sorted(rng.sample(row_names(n), k)),
        "metric": by_level(level, "manhattan", rng.choice(["euclidean", "manhattan"]), "euclidean"),
    }


def suits(solution: Worked, level: Level) -> bool:
    """At least one row changes cluster on the way, except at the easy level."""
    return solution.steps["iterations"].value == by_level(level, 2, 3, 3)
