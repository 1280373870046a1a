from random import Random
from typing import Any

from mlstep.solvers.shared.stories import Level, by_level


def propose(rng: Random, level: Level) -> dict[str, Any]:
    if level == "easy":
        title = rng.choice(["A spam filter", "A smoke alarm", "A test for a rare disease"])
        return {
            "title": title,
            **dict(zip(("tp", "fp", "fn"), rng.sample(range(1, 10), 3), strict=True)),
            "tn": rng.randint(10, 20),
        }
    title, classes = rng.choice(
        [("Sorting fruit", ["apple", "pear", "plum"]), ("Naming birds by song", ["wren", "robin", "tit"])]
    )
    matrix = [[rng.randint(3, 8) if i == j else rng.randint(0, 3) for j in range(3)] for i in range(3)]
    return {
        "title": title,
        "classes": classes,
        "rows": by_level(level, "", "actual", "predicted"),
        "matrix": matrix,
        "beta": by_level(level, 1, 1, 2),
    }
