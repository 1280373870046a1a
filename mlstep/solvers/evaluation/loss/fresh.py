from random import Random
from typing import Any

from mlstep.solvers.shared.stories import Level


def propose(rng: Random, level: Level) -> dict[str, Any]:
    if level == "easy" or (level == "exam" and rng.random() < 0.5):
        n = 4 if level == "easy" else 5
        actual = rng.sample(range(8, 25), n)
        actual[-1] += -sum(actual) % n  # a whole mean
        errors = rng.sample([-3, -2, -1, 1, 2, 4], n)
        title = rng.choice(["Forecasts of the noon temperature", "Delivery times in minutes", "Loaves sold each hour"])
        return {"title": title, "actual": actual, "predicted": [y + e for y, e in zip(actual, errors, strict=True)]}
    if level == "exam":
        chances = [p / 10 for p in rng.sample([1, 2, 3, 4, 6, 7, 8, 9], 4)]
        return {"title": "Will it rain?", "actual": rng.sample(["yes", "no"] * 2, 4), "probabilities": chances}
    classes = ["bus", "bike", "car"]
    shares = rng.sample([(1, 2, 7), (1, 3, 6), (2, 3, 5), (1, 4, 5), (1, 1, 8)], 4)
    rows = [[p / 10 for p in rng.sample(row, 3)] for row in shares]
    return {
        "title": "What is on the road?",
        "classes": classes,
        "actual": rng.choices(classes, k=4),
        "probabilities": rows,
    }
