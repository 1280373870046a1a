from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import STORIES, Level, distinct_points, table_text

_LARGEST_DENOMINATOR = 50


def propose(rng: Random, level: Level) -> dict[str, Any]:
    """Easy: the slack under a given boundary. Exam: a hard margin. Hard: a soft one, with a row on the wrong side."""
    story, w = rng.choice(STORIES), [rng.choice([1, 2]), rng.choice([-1, 1, 2])]
    b = rng.choice([-1, 1]) - 2 * sum(w)
    query, *points = distinct_points(rng, 5 if level == "exam" else 6, 2, high=4)
    positive = [w[0] * x + w[1] * y + b > 0 for x, y in points]
    if level != "exam":
        positive[rng.randrange(len(points))] ^= True
    rows = [[*point, story.classes[not side]] for point, side in zip(points, positive, strict=True)]
    keys: dict[str, Any] = {"title": story.title, "data": table_text([*story.numbers[:2], story.target], rows)}
    if level == "easy":
        keys |= {"w": [x / 2 for x in w], "b": b / 2, "c": rng.choice([2, 3, 10])}
    elif level == "hard":
        keys["c"] = rng.choice([1, 2])
    return keys | {"query": query}


def suits(solution: Worked, level: Level) -> bool:
    """One set of tidy multipliers, a row that is no support vector, and slack unless the margin is hard."""
    steps = solution.steps
    if "total_slack" not in steps or not steps["f[query]"].value or not steps["b"].value:
        return False
    slacks = [step.value for step in steps.values() if step.rule.name == "slack"]
    if level == "easy":
        return any(0 < slack < 1 for slack in slacks) and max(slacks) > 1 and min(slacks) == 0
    alphas = [step.value for step in steps.values() if step.rule.name == "alpha"]
    tidy = not steps["support"].rule.minor and all(alpha.q <= _LARGEST_DENOMINATOR for alpha in alphas)
    return tidy and 0 in alphas and any(slacks) == (level == "hard")
