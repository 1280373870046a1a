from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import STORIES, Level, by_level, distinct_points, table_text


def propose(rng: Random, level: Level) -> dict[str, Any]:
    story = rng.choice(STORIES)
    features, n = by_level(level, (2, 5), (2, 6), (3, 7))
    query, *points = distinct_points(rng, n + 1, features)
    rows = [[*point, story.classes[i % 2]] for i, point in enumerate(points)]
    return {
        "title": story.title,
        "data": table_text([*story.numbers[:features], story.target], rows),
        "query": query,
        "k": 3,
        "metric": by_level(level, "manhattan", "euclidean", rng.choice(["euclidean", "manhattan"])),
        "weighting": by_level(level, "majority", rng.choice(["majority", "inverse"]), "inverse-linear"),
    }


def suits(solution: Worked, level: Level) -> bool:
    """The neighbours disagree, so that the vote matters."""
    return all(step.value != 0 for step in solution.steps.values() if step.rule.name == "vote")
