from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import Level

STORIES = (
    ("Who is offered a loan?", ("renters", "owners")),
    ("Who is called to interview?", ("younger", "older")),
    ("Who gets a scholarship?", ("rural", "urban")),
    ("Who is sent to a specialist?", ("women", "men")),
)


def _rates(rng: Random, groups: tuple[str, str]) -> dict[str, Any]:
    rates = {}
    for name, apart in zip(
        ("positive_rate", "tpr"), rng.sample([rng.randint(2, 4), rng.randint(8, 20)], 2), strict=True
    ):
        low = rng.randrange(40, 75, 5)
        rates[name] = {group: p / 100 for group, p in zip(groups, rng.sample([low, low + apart], 2), strict=True)}
    return rates


def _counts(rng: Random, positives: int, negatives: int) -> dict[str, int]:
    tp, fp = rng.randint(positives // 2, positives - 1), rng.randint(1, negatives // 2)
    return {"tp": tp, "fp": fp, "fn": positives - tp, "tn": negatives - fp}


def propose(rng: Random, level: Level) -> dict[str, Any]:
    title, groups = rng.choice(STORIES)
    if level == "easy":
        return {"title": title, "rates": _rates(rng, groups), "tolerance": 0.05}
    if level == "exam":
        sizes = rng.sample([rng.choice([(10, 10), (5, 15)]), rng.choice([(10, 20), (20, 10)])], 2)
        counts = {group: _counts(rng, *size) for group, size in zip(groups, sizes, strict=True)}
        return {"title": title, "counts": counts, "tolerance": 0.1}
    outcomes = {"tp": (1, 1), "fp": (0, 1), "fn": (1, 0), "tn": (0, 0)}
    rows = []
    for group, size in zip(groups, rng.sample([(4, 2), (3, 5)], 2), strict=True):
        own = [(group, *outcomes[cell]) for cell, n in _counts(rng, *size).items() for _ in range(n)]
        rows += rng.sample(own, len(own))
    lists = dict(zip(("group", "actual", "predicted"), map(list, zip(*rows, strict=True)), strict=True))
    return {"title": title, **lists, "tolerance": 0.1}


def suits(solution: Worked, level: Level) -> bool:
    """The criteria must disagree, which is the point of having several."""
    return len({step.value for step in solution.answers if step.rule.name == "holds"}) > 1
