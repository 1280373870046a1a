from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import STORIES, Level, by_level, distinct_points, row_names, table_text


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
