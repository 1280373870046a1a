from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import STORIES, Level, by_level, distinct_points, table_text


def propose(rng: Random, level: Level) -> dict[str, Any]:
    story = rng.choice(STORIES)
    n, folds = by_level(level, (5, 2), (7, 3), (9, 3))
    rows = [[x, story.classes[(x < 15) != (rng.random() < 0.25)]] for (x,) in distinct_points(rng, n, 1, high=30)]
    return {
        "title": story.title,
        "data": table_text([story.numbers[0], story.target], rows),
        "folds": folds,
        "learner": {"solver": "knn", "metric": "manhattan"},
        **({"tune": {"k": [1, 3]}} if level == "hard" else {}),
    }


def suits(solution: Worked, level: Level) -> bool:
    return level == "hard" or solution.steps["sd"].value != 0
