from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.engine.figures import floats
from mlstep.solvers.neural.attention import sentence, small_matrix
from mlstep.solvers.shared.stories import Level


def propose(rng: Random, level: Level) -> dict[str, Any]:
    if level == "easy":
        positions, base = rng.randint(2, 4), rng.choice([4, 9, 16, 25, 36, 64, 100, 400])
        return {"title": f"Position codes for {positions} words", "positions": positions, "dimensions": 4, "base": base}
    tokens, d = sentence(rng, 2), 3 if level == "exam" else 4
    hidden = {"weights": small_matrix(rng, 2, d, -1, 1), "bias": rng.sample([-1, 0, 1], 2), "activation": "relu"}
    last = {"weights": small_matrix(rng, d, 2, -1, 1), "activation": "linear"}
    return {
        "title": f"An encoder block reads '{' '.join(tokens)}'",
        "tokens": tokens,
        "inputs": small_matrix(rng, 2, d, -1, 1),
        **({"positions": "none", "scaled": False} if level == "exam" else {"base": 100}),
        "feed_forward": [hidden, last],
    }


def suits(solution: Worked, level: Level) -> bool:
    """No token is nearly constant, where rounding would swamp the norm, and the network changes something."""
    if level == "easy":
        return True
    spread = min(floats(step) for step in solution.steps.values() if step.rule.name == "sd")
    y, output = (floats(solution.steps[id_]) for id_ in ("normed", "output"))
    return spread > 0.5 and all(abs(a[0] - b[0]) > 0.05 for a, b in zip(y, output, strict=True)) and y[0] != y[1]
