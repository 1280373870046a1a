from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import Level

_TASKS: dict[str, tuple[str, ...]] = {
    "Three apps name the bird": ("robin", "wren", "tit"),
    "Three forecasts for the week": ("sun", "rain", "snow"),
    "Three filters sort the mail": ("work", "home", "spam"),
}


def propose(rng: Random, level: Level) -> dict[str, Any]:
    if level == "hard":
        errors = [rng.choice([0.1, 0.2, 0.3, 0.4]) for _ in range(rng.choice([3, 3, 4]))]
        keys = {"errors": errors} if rng.random() < 0.6 else {"errors": errors[0], "models": rng.randint(4, 6)}
        return {"title": "A panel of independent fraud detectors", **keys, "n": rng.choice([1000, 2000, 5000])}
    title, labels = rng.choice(list(_TASKS.items()))
    labels = labels[:2] if level == "easy" else labels
    actual = [rng.choice(labels) for _ in range(rng.choice([3, 5]))]
    predictions = [[y if rng.random() < 0.45 else rng.choice(labels) for y in actual] for _ in range(3)]
    weights = {} if level == "easy" else {"model_weights": [tenths / 10 for tenths in rng.sample(range(2, 10), 3)]}
    return {"title": title, "predictions": predictions, **weights, "actual": actual}


def suits(solution: Worked, level: Level) -> bool:
    """The vote makes some errors, but is mostly right."""
    return 0 < 2 * solution.steps["error"].value < 1
