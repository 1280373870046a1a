import itertools
from random import Random
from typing import Any

from mlstep.solvers.shared.stories import STORIES, Level, by_level, tenths


def propose(rng: Random, level: Level) -> dict[str, Any]:
    story = rng.choice(STORIES)
    sizes = by_level(level, (2, 1, 1), (2, 2, 1), (2, 2, 2))
    layers = [
        {
            "weights": [[tenths(rng) for _ in range(inputs)] for _ in range(units)],
            "bias": [tenths(rng, -5, 5) for _ in range(units)],
            "activation": "sigmoid",
        }
        for inputs, units in itertools.pairwise(sizes)
    ]
    return {
        "title": story.title,
        "question": f"A network predicts this from {' and '.join(story.numbers[:2])}. Make one backpropagation update.",
        "input": rng.sample([1, 2, 3], 2),
        "expected": rng.sample([0, 1], sizes[-1]),
        "layers": layers,
        "rate": rng.choice([0.5, 0.8, 2]),
    }
