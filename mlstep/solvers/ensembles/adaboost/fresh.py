from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import STORIES, Level, table_text


def propose(rng: Random, level: Level) -> dict[str, Any]:
    story = rng.choice(STORIES)
    if level == "easy":
        y = [rng.choice(story.classes) for _ in range(rng.randint(5, 7))]
        other = dict(zip(story.classes, reversed(story.classes), strict=True))
        first, *second = rng.sample(range(len(y)), 3)
        rounds = [[other[c] if i in wrong else c for i, c in enumerate(y)] for wrong in ([first], second)]
        return {"title": story.title, "actual": y, "predictions": rounds}
    n, features = (rng.randint(5, 6), 1) if level == "exam" else (6, 2)
    columns = [sorted(rng.sample(range(1, 10), n)), *([rng.choices([2, 4, 6, 8], k=n)] if features == 2 else [])]
    rows = list(zip(*columns, [rng.choice(story.classes) for _ in range(n)], strict=True))
    return {
        "title": story.title,
        "data": table_text([*story.numbers[:features], story.target], rows),
        "rounds": features + 1,
        "query": {feature: rng.choice(column) for feature, column in zip(story.numbers, columns, strict=False)},
    }


def suits(solution: Worked, level: Level) -> bool:
    """Every round is played out, and no vote is 0."""
    steps = solution.steps.values()
    errors = [step.value for step in steps if step.id.startswith("error[")]
    return all(0 < 2 * e < 1 for e in errors) and all(step.value != 0 for step in steps if step.rule.name == "vote")
