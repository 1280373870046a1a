"""Fresh problems: a huddle of readings, and one that lies apart."""

from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import STORIES, Level, distinct_points, row_names, table_text

# On a line no slip of the Manhattan distance can show, and a proposal that hides a slip loses to the others.
_NEAR = {"k": 2, "metric": "manhattan"}
# Rows, features and keys.
_KINDS: dict[Level, list[tuple[int, int, dict[str, Any]]]] = {
    "easy": [
        (5, 1, {"method": "zscore", "threshold": 1.5}),
        (4, 1, {"method": "knn", "k": 2, "threshold": 7}),
        (3, 0, {"method": "entropy", "threshold": 1.3}),
    ],
    "exam": [
        (5, 2, {"method": "knn", **_NEAR, "threshold": 7}),
        (4, 1, {"method": "density", "k": 2, "threshold": 1.5}),
        (5, 1, {"method": "gaussian", "threshold": 0.03}),
        (6, 1, {"method": "grubbs"}),
        (6, 1, {"method": "cluster", "threshold": 6}),
    ],
    "hard": [
        (4, 2, {"method": "lof", **_NEAR, "threshold": 1.5}),
        (5, 1, {"method": "lof", "k": 2, "threshold": 1.5}),
        (5, 2, {"method": "mahalanobis"}),
        (5, 2, {"method": "isolation", "threshold": 0.6}),
    ],
}


def _with_a_stray(rng: Random, n: int, features: int) -> list[list[int]]:
    points = distinct_points(rng, n - 1, features, low=1, high=9 if features == 1 else 5)
    points.insert(rng.randrange(n), [rng.randint(14, 22) if features == 1 else rng.randint(7, 10) for _ in points[0]])
    return points


def _with_a_whole_mean(points: list[list[int]]) -> list[list[int]]:
    """It keeps the squares short."""
    columns = zip(*points, strict=True)
    return [[x + -sum(column) % len(points) for x, column in zip(points[0], columns, strict=True)], *points[1:]]


def _predictions(rng: Random, n: int) -> dict[str, Any]:
    """A classifier that is sure of all the rows but one."""
    sure = rng.sample([(8, 1, 1), (9, 1, 0), (7, 2, 1), (8, 2, 0), (7, 3, 0)], n - 1)
    tenths = rng.sample([*sure, rng.choice([(4, 3, 3), (4, 4, 2)])], n)
    rows = {name: [x / 10 for x in rng.sample(row, 3)] for name, row in zip(row_names(n), tenths, strict=True)}
    classes = rng.choice([["oak", "ash", "elm"], ["cat", "dog", "fox"]])
    return {"title": "Which photo fits no class?", "classes": classes, "probabilities": rows}


def _tree(rng: Random, columns: list[str], points: list[list[int]]) -> dict[str, Any]:
    """Two cuts, the second among the rows that the first sends left."""
    cuts = []
    for i in rng.sample(range(len(columns)), 2):
        values = sorted({point[i] for point in points})
        threshold = rng.choice(values[-3:-1] or values) + 0.5
        cuts.append({"feature": columns[i], "threshold": threshold})
        points = [point for point in points if point[i] <= threshold]
    return cuts[0] | {"left": cuts[1]}


def propose(rng: Random, level: Level) -> dict[str, Any]:
    n, features, keys = rng.choice(_KINDS[level])
    method = keys["method"]
    if method == "entropy":
        return _predictions(rng, n) | keys
    points, columns = _with_a_stray(rng, n, features), list(rng.choice(STORIES).numbers[:features])
    if method == "cluster":
        huddles = [_with_a_whole_mean(distinct_points(rng, n // 2, 1, low, low + 9)) for low in (1, 25)]
        points, between = [*huddles[0], *huddles[1]], rng.choice([13, 14, 15, 20, 21, 22])
        keys = keys | {"centroids": [row_names(n)[0], row_names(n)[-1]], "query": {columns[0]: between}}
    elif method == "isolation":
        keys = keys | {"trees": [_tree(rng, columns, points) for _ in range(2)]}
    elif "k" not in keys:
        points = _with_a_whole_mean(points)
    return {"title": f"Odd readings of {' and '.join(columns)}", "data": table_text(columns, points), **keys}


def suits(solution: Worked, level: Level) -> bool:
    """Exactly one row is flagged; or, if the rows are only ranked, no two scores are equal."""
    if "outliers" in solution.steps:
        return len(solution.steps["outliers"].value) == 1
    scores = [step.value for step in solution.steps.values() if step.rule.name == "score"]
    return len(set(scores)) == len(scores)
