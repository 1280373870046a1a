from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import STORIES, Level, by_level, distinct_points, row_names, table_text


def propose(rng: Random, level: Level) -> dict[str, Any]:
    story = rng.choice(STORIES)
    if level == "exam":
        classes = rng.choice([("sport", "money", "arts"), ("jazz", "folk", "rock"), ("oak", "ash", "elm")])
        return {
            "title": f"Do the clusters tell {classes[0]}, {classes[1]} and {classes[2]} apart?",
            "classes": list(classes),
            "counts": [[rng.randint(3, 6) if i == j else rng.randint(0, 2) for j in range(3)] for i in range(2)],
        }
    n, features = by_level(level, (4, 1), (5, 1), (5, 2))
    points = sorted(distinct_points(rng, n, features, high=12 if features == 1 else 7))
    return {
        "title": f"Two groups by {' and '.join(story.numbers[:features])}",
        "data": table_text(story.numbers[:features], points),
        "clusters": [row_names(n)[:2], row_names(n)[2:]],
        "metric": "manhattan",
    }


def suits(solution: Worked, level: Level) -> bool:
    """Unequal clusters make the weights matter; and a clustering of points should be a sensible one."""
    steps = solution.steps
    return steps["size[1]"].value != steps["size[2]"].value if level == "exam" else steps["silhouette"].value * 4 > 1
