from itertools import combinations
from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import STORIES, Level, Story, by_level, distinct_points, label_rows, table_text


def subset_scores(rng: Random, story: Story, features: int) -> dict[str, Any]:
    names = story.numbers[:features]
    subsets = [subset for size in range(1, features + 1) for subset in combinations(names, size)]
    scores = {", ".join(s): (55 + 8 * min(len(s), 2) + rng.randint(0, 16)) / 100 for s in subsets}
    return {"method": rng.choice(["forward", "backward"]), "scores": scores}


def propose(rng: Random, level: Level) -> dict[str, Any]:
    story, kind = rng.choice(STORIES), rng.choice(["mutual-information", "chi-square", "other"])
    keys: dict[str, Any] = {"title": story.title}
    if kind == "other" and level == "exam":
        rows = distinct_points(rng, 4, 3, high=6)
        table = table_text([*story.numbers[:2], story.quantity], rows)
        return keys | {"data": table, "method": "correlation", "keep": 1}
    if kind == "other":
        return keys | subset_scores(rng, story, by_level(level, 3, 3, 4))
    if level == "easy":
        values = next(values for values in story.labels.values() if len(values) == 2)
        counts = {value: [rng.randint(1, 6) for _ in story.classes] for value in values}
        return keys | {"counts": counts, "classes": list(story.classes), "method": kind}
    header, cells = label_rows(rng, story, *by_level(level, (2, 6), (2, 8), (3, 10)))
    return keys | {"data": table_text(header, cells), "method": kind, "keep": by_level(level, 1, 1, 2)}


def suits(solution: Worked, level: Level) -> bool:
    """A search stops partway, and no filter's score is 0 or the same as another."""
    steps = solution.steps
    if "models" in steps:
        return len(steps["selected"].value) == 2
    scores = [abs(step.value) for step in solution.answers if step.id != "selected"]
    whole_means = all(step.value.q <= 2 for step in steps.values() if step.rule.name == "mean")
    return whole_means and 0 not in scores and len(set(scores)) == len(scores)
