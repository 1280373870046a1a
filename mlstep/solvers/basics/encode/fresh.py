from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import STORIES, Level, by_level, table_text

ORDERED = {
    "Size": ["small", "medium", "large"],
    "Spice": ["mild", "warm", "hot", "fiery"],
    "Attends": ["never", "rarely", "often", "always"],
    "Medal": ["bronze", "silver", "gold"],
}


def propose(rng: Random, level: Level) -> dict[str, Any]:
    method = rng.choice(by_level(level, ["one-hot", "ordinal"], ["equal-width", "equal-frequency"], ["kmeans"]))
    if level == "easy":
        name, order = rng.choice(list(ORDERED.items()))
        labels = rng.sample([*order, rng.choice(order)], len(order) + 1)
        data = table_text([name], [[label] for label in labels])
        return {"title": f"{name} as numbers", "data": data, "method": method, "order": order}
    low, width = rng.randint(2, 12), rng.randint(4, 9)
    ends = [low, low + 3 * width]
    if method == "equal-width":
        ends.append(low + rng.randint(1, 2) * width)  # one value on an edge
    values = ends + rng.sample([x for x in range(low, low + 3 * width) if x not in ends], rng.randint(7, 9) - len(ends))
    rng.shuffle(values)
    name = rng.choice(STORIES).quantity
    data = table_text([name], [[x] for x in values])
    return {"title": f"Three bins for {name}", "data": data, "method": method, "bins": 3}


def suits(solution: Worked, level: Level) -> bool:
    """No bin is empty."""
    return level == "easy" or sum(step.rule.name == "mean" for step in solution.steps.values()) == 3
