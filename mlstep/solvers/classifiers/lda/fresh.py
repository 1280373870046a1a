from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import STORIES, Level, by_level, table_text


def cloud(rng: Random, mean: list[int], n: int) -> list[list[int]]:
    """Rows with exactly this mean, so that centring them is easy."""
    while True:
        offsets = [[rng.randint(-2, 2) for _ in mean] for _ in range(n - 1)]
        offsets.append([-sum(column) for column in zip(*offsets, strict=True)])
        if max(map(abs, offsets[-1])) <= 2 and len(set(map(tuple, offsets))) == n:
            return [[m + x for m, x in zip(mean, offset, strict=True)] for offset in offsets]


def propose(rng: Random, level: Level) -> dict[str, Any]:
    story, d = rng.choice(STORIES), by_level(level, 1, 2, 2)
    low = [rng.randint(2, 4) for _ in range(d)]
    high = [m + rng.randint(1, 3) for m in low]
    sizes = by_level(level, (3, 2), (4, 3), (4, 3))
    rows = [[*x, c] for c, m, n in zip(story.classes, (high, low), sizes, strict=True) for x in cloud(rng, m, n)]
    return {
        "title": story.title,
        "data": table_text([*story.numbers[:d], story.target], rows),
        "query": [rng.randint(a, b) for a, b in zip(low, high, strict=True)],
        "covariance": by_level(level, "pooled", "pooled", "per-class"),
    }


def suits(solution: Worked, level: Level) -> bool:
    """The query is in some doubt."""
    return all(0.03 < step.value < 0.97 for step in solution.steps.values() if step.rule.name == "posterior")
