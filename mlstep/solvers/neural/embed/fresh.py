from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.engine.figures import floats
from mlstep.solvers.neural.attention import sentence
from mlstep.solvers.shared.stories import Level, tenths

# a is to b as c is to the fourth; the last two are there to mislead.
_ANALOGIES = (
    ("dog", "puppy", "cat", "kitten", "lion", "bone"),
    ("France", "Paris", "Japan", "Tokyo", "Spain", "river"),
    ("walk", "walked", "swim", "swam", "run", "pool"),
    ("big", "bigger", "cold", "colder", "huge", "ice"),
)
# The second is meant to be nearest to the first.
_NEIGHBOURS = (("tea", "coffee", "cup", "train"), ("ship", "boat", "sea", "apple"), ("glad", "happy", "calm", "stone"))


def propose(rng: Random, level: Level) -> dict[str, Any]:
    def vector(d: int) -> list[int]:
        return [rng.randint(-2, 5) for _ in range(d)]

    def shuffled(vectors: dict[str, Any]) -> dict[str, Any]:
        return dict(rng.sample(list(vectors.items()), len(vectors)))

    if level == "easy":
        word, like, *others = rng.choice(_NEIGHBOURS)
        vectors = {name: vector(2) for name in (word, *others)}
        vectors[like] = [x + rng.choice([-1, 1]) for x in vectors[word]]
        return {"title": f"A word like {word}", "vectors": shuffled(vectors), "nearest": word}
    if level == "exam":
        a, b, c, answer, *others = rng.choice(_ANALOGIES)
        vectors = {name: vector(3) for name in (a, b, c, *others)}
        vectors[answer] = [y - x + z + rng.randint(-1, 1) for x, y, z in zip(*map(vectors.get, (a, b, c)), strict=True)]
        return {"title": "An analogy by arithmetic", "vectors": shuffled(vectors), "analogy": [a, b, c]}
    words = sentence(rng, 3)
    return {
        "title": f"Learning from '{' '.join(words)}'",
        "vectors": {word: [tenths(rng), tenths(rng)] for word in words},
        "output_vectors": {word: [tenths(rng), tenths(rng)] for word in words},
        "centre": words[1],
        "context": rng.choice(words[::2]),
        "rate": rng.choice([0.2, 0.5]),
    }


def suits(solution: Worked, level: Level) -> bool:
    """The word that makes sense wins, and clearly."""
    if level == "hard":
        return True
    best = solution.answers[0]
    if best.value not in [words[1] for words in _NEIGHBOURS] + [words[3] for words in _ANALOGIES]:
        return False
    *_, second, top = sorted(map(floats, best.candidates.values()))
    return second + 0.03 < top < 0.999
