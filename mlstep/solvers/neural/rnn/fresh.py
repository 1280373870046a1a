from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.engine.figures import floats
from mlstep.engine.values import flatten
from mlstep.solvers.neural.recurrent import random_gate, random_sequence
from mlstep.solvers.shared.stories import Level, by_level, tenths


def propose(rng: Random, level: Level) -> dict[str, Any]:
    steps, units = by_level(level, (2, 1), (rng.randint(2, 3), 1), (2, 2))
    keys = random_sequence(rng, steps, 1, units) | random_gate(rng, 1, units)
    if level == "hard":
        keys["output"] = {"weights": [[tenths(rng) for _ in range(units)]], "bias": [tenths(rng)]}
    if level != "easy":
        keys["expected"] = [[rng.choice([-1, 1])] for _ in range(steps if level == "hard" else 1)]
    return keys


def suits(solution: Worked, level: Level) -> bool:
    """A value near 0 would hide the slips that follow from it."""
    return all(abs(x) >= 0.02 for step in solution.steps.values() for x in flatten(floats(step)))
