from itertools import product
from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import STORIES, Level, label_rows, table_text


def propose(rng: Random, level: Level) -> dict[str, Any]:
    story = rng.choice(STORIES)
    first, second = list(story.labels)[:2]
    a = f"{story.target}={rng.choice(story.classes)}"
    b, c = (f"{feature}={rng.choice(story.labels[feature])}" for feature in (first, second))
    if level == "easy":
        data = table_text(*label_rows(rng, story, 1, 8))
        return {"title": story.title, "data": data, "find": [f"P({a}, {b})", f"P({a} | {b})"]}
    if level == "exam":
        cells = list(product(story.labels[first], story.classes))
        cuts = [0, *sorted(rng.sample(range(1, 20), len(cells) - 1)), 20]
        rows = [[*cell, (cuts[i + 1] - cuts[i]) / 20] for i, cell in enumerate(cells)]
        header, find = [first, story.target, "p"], [f"P({a} or {b})", f"P({a} | {b})", f"P({b} | {a})"]
    else:
        rows = [
            [*cell, rng.randint(1, 9)] for cell in product(story.labels[first], story.labels[second], story.classes)
        ]
        header, find = [first, second, story.target, "count"], [f"P({b} or {c})", f"P({a} | {b}, {c})"]
    return {"title": story.title, "data": table_text(header, rows), "frequency": header[-1], "find": find}


def suits(solution: Worked, level: Level) -> bool:
    """Nothing asked is certain or impossible, and no two answers are alike."""
    values = [step.value for step in solution.answers]
    return not {0, 1} & set(values) and len(set(values)) == len(values)
