"""Fresh problems: a huddle of readings, and one that lies apart."""

from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import STORIES, Level, distinct_points, table_text

# Rows, features and keys.
_KINDS: dict[Level, list[tuple[int, int, dict[str, Any]]]] = {
    "easy": [(5, 1, {"method": "zscore", "threshold": 1.5}), (4, 1, {"method": "knn", "k": 2, "threshold": 7})],
    "exam": [
        (5, 2, {"method": "knn", "k": 2, "threshold": 7}),
        (4, 1, {"method": "density", "k": 2, "threshold": 1.5}),
    ],
    "hard": [
        (4, 2, {"method": "lof", "k": 2, "threshold": 1.5}),
        (5, 1, {"method": "lof", "k": 2, "threshold": 1.5}),
        (5, 2, {"method": "mahalanobis"}),
    ],
}


def _with_a_stray(rng: Random, n: int, features: int) -> list[list[int]]:
    points = distinct_points(rng, n - 1, features, low=1, high=9 if features == 1 else 5)
    points.insert(rng.randrange(n), [rng.randint(14, 22) if features == 1 else rng.randint(7, 10) for _ in points[0]])
    return points


def propose(rng: Random, level: Level) -> dict[str, Any]:
    n, features, keys = rng.choice(_KINDS[level])
    points, columns = _with_a_stray(rng, n, features), rng.choice(STORIES).numbers[:features]
    if "k" in keys:
        keys = {**keys, "metric": "manhattan"}
    else:  # a whole mean keeps the squares short
        points[0] = [x + -sum(column) % n for x, column in zip(points[0], zip(*points, strict=True), strict=True)]
    return {"title": f"Odd readings of {' and '.join(columns)}", "data": table_text(columns, points), **keys}


def suits(solution: Worked, level: Level) -> bool:
    """Exactly one row is flagged; or, if the rows are only ranked, no two scores are equal."""
    if "outliers" in solution.steps:
        return len(solution.steps["outliers"].value) == 1
    scores = [step.value for step in solution.steps.values() if step.rule.name == "score"]
    return len(set(scores)) == len(scores)
