from random import Random
from typing import Any

from mlstep.engine import Worked, compare
from mlstep.solvers.shared.stories import STORIES, Level, by_level, label_rows, table_text

_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat")


def propose(rng: Random, level: Level) -> dict[str, Any]:
    story = rng.choice(STORIES)
    header, rows = label_rows(rng, story, *by_level(level, (2, 6), (3, 8), (2, 8)))
    keys: dict[str, Any] = {"max_depth": by_level(level, 1, 2, 1)}
    if level == "hard":  # a feature with many values, and a good one with two
        for row in rows:
            row[1] = story.labels[header[1]][story.classes.index(row[-1]) if rng.random() < 0.85 else 0]
        header, rows = ["Day", *header], [[rng.choice(_DAYS), *row] for row in rows]
        keys["criterion"] = "gain-ratio"
    query = {feature: rng.choice(rows)[i] for i, feature in enumerate(header[:-1])}
    return {"title": story.title, "data": table_text(header, rows), "query": query, **keys}


def suits(solution: Worked, level: Level) -> bool:
    """There is a real choice at the root. At the hard level, plain gain would make the wrong one."""
    steps = solution.steps
    if "split[root]" not in steps or len(steps["split[root]"].candidates) < 2:
        return False
    chosen = steps[f"gain[root,{steps['split[root]'].value}]"]
    return level != "hard" or compare(steps.get("gain[root,Day]", chosen), chosen) > 0
