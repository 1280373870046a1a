from random import Random
from typing import Any

from mlstep.solvers.shared.stories import STORIES, Level, table_text


def propose(rng: Random, level: Level) -> dict[str, Any]:
    """Built backwards, from two axes at right angles, so that the eigenvalues are rational."""
    names = rng.choice(STORIES).numbers[:2]
    title = f"The principal axes of {' and '.join(names)}"
    a, b = rng.choice([(1, 1), (1, -1), (2, 1), (1, 2), (2, -1), (1, -2)])
    if level == "easy":
        small, extra = rng.randint(1, 5), rng.randint(1, 4)
        return {
            "title": title,
            "covariance_matrix": [[small + extra * a * a, extra * a * b], [extra * a * b, small + extra * b * b]],
        }
    # Each pattern adds up to 0 and is uncorrelated with -2, ..., 2, which has the larger variance.
    across = rng.choice([(1, -1, 0, -1, 1), (0, 1, -2, 1, 0), (1, 0, -2, 0, 1), (-1, 1, 0, 1, -1)])
    x, y = rng.randint(6, 9), rng.randint(6, 9)
    offsets = [(s * a - t * b, s * b + t * a) for s, t in zip(range(-2, 3), across, strict=True)]
    rng.shuffle(offsets)
    keys = {"title": title, "data": table_text(names, [(x + dx, y + dy) for dx, dy in offsets]), "components": 1}
    return keys | ({"query": [rng.randint(1, 12), rng.randint(1, 12)]} if level == "hard" else {})
