from itertools import combinations
from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import STORIES, Level, by_level, distinct_points, row_names, table_text


def propose(rng: Random, level: Level) -> dict[str, Any]:
    if level == "exam":
        n = 5
        # Distances from 10 to 20 always keep the triangle inequality.
        d = dict(zip(combinations(range(n), 2), rng.sample(range(10, 21), 10), strict=True))
        return {
            "title": f"Five {rng.choice(['villages', 'dialects', 'recipes', 'species'])}, by how far apart they are",
            "names": row_names(n),
            "distances": [[d.get((j, i), 0) for j in range(i + 1)] for i in range(n)],
            "linkage": rng.choice(["single", "complete", "average"]),
            "k": rng.choice([2, 3]),
        }
    n, features, high = by_level(level, (4, 1, 20), (5, 1, 20), (5, 2, 9))
    columns = rng.choice(STORIES).numbers[:features]
    hard = [{"linkage": "average", "metric": "manhattan"}, {"linkage": "centroid"}, {"linkage": "ward"}]
    easy = [{"linkage": linkage, "metric": "manhattan"} for linkage in ("single", "complete")]
    return {
        "title": f"A hierarchy by {' and '.join(columns)}",
        "data": table_text(columns, distinct_points(rng, n, features, high=high)),
        **rng.choice(easy if level == "easy" else hard),
        "k": 2,
    }


def suits(solution: Worked, level: Level) -> bool:
    """A cluster of three is formed while others remain, so that sizes matter."""
    links = [step for step in solution.steps.values() if step.rule.name == "link"]
    return level == "easy" or any(step.subscripts["new"].count("+") == 2 for step in links)
