from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import STORIES, Level, by_level, label_rows, table_text


def propose(rng: Random, level: Level) -> dict[str, Any]:
    story = rng.choice(STORIES)
    header, rows = label_rows(rng, story, *by_level(level, (2, 6), (3, 8), (3, 10)))
    query = {feature: rng.choice(rows)[i] for i, feature in enumerate(header[:-1])}
    if level == "hard":
        rows[rng.randrange(len(rows))][0] = "?"
    smoothing = "none" if level == "easy" else "laplace"
    return {"title": story.title, "data": table_text(header, rows), "query": query, "smoothing": smoothing}


def suits(solution: Worked, level: Level) -> bool:
    """Smoothing must have a zero count to mend. Without it, a zero would end the work early."""
    used = [step for step in solution.steps.values() if step.rule.name == "likelihood" and not step.rule.minor]
    return any(step.input_values["count"] == 0 for step in used) == (level != "easy")
