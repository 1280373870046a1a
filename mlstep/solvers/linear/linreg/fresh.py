from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.linear.descent import loss_falls
from mlstep.solvers.shared.stories import STORIES, Level, by_level, distinct_points, table_text


def propose(rng: Random, level: Level) -> dict[str, Any]:
    story, descends = rng.choice(STORIES), rng.random() < 0.5
    features, n = by_level(level, (1, 3), (1 + descends, 4 - descends), (1 + descends, 4))
    *points, query = distinct_points(rng, n + 1, features, high=4 if descends else 6)
    slopes, bias = [rng.randint(1, 3) for _ in query], rng.randint(1, 4)
    rows = [[*x, bias + sum(w * v for w, v in zip(slopes, x, strict=True)) + rng.randint(-1, 2)] for x in points]
    keys: dict[str, Any] = {
        "title": f"Predicting the {story.quantity}",
        "data": table_text([*story.numbers[:features], story.quantity], rows),
        "query": dict(zip(story.numbers, query, strict=False)),
    }
    if descends:
        keys |= {"weights": [rng.choice([0.5, 1, 2]) for _ in range(features + 1)], "rate": rng.choice([0.01, 0.05])}
        return keys | {"epochs": by_level(level, 1, 1, 2)}
    return keys | ({rng.choice(["l2", "l1"]): rng.randint(2, 6)} if level == "hard" else {})


def suits(solution: Worked, level: Level) -> bool:
    """The fit is not perfect, every weight counts, and descent lowers the loss."""
    steps = solution.steps
    return loss_falls(solution) and steps["sse"].value != 0 and 0 not in steps["weights[final]"].value
