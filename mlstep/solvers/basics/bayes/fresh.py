from random import Random
from typing import Any

from mlstep.engine import Worked
from mlstep.solvers.shared.stories import Level

# A title, the rare class and the common one, then observations from the most alarming to the least.
SCREENINGS = (
    ("Is the note forged?", ("forged", "genuine"), ("red", "amber", "green")),
    ("Is the patient ill?", ("ill", "well"), ("positive", "unclear", "negative")),
    ("Is the weld cracked?", ("cracked", "solid"), ("loud", "faint", "quiet")),
    ("Is the payment a fraud?", ("fraud", "honest"), ("blocked", "queried", "passed")),
)


def propose(rng: Random, level: Level) -> dict[str, Any]:
    title, (rare, common), (high, middle, low) = rng.choice(SCREENINGS)
    prior = rng.choice([5, 10, 15, 20, 25, 30, 40])
    hit, false_alarm = rng.randrange(60, 100, 5), rng.randrange(5, 35, 5)
    percent = {rare: {high: hit, low: 100 - hit}, common: {high: false_alarm, low: 100 - false_alarm}}
    keys: dict[str, Any] = {"observed": high}
    if level == "exam":
        del percent[rare][low], percent[common][high]
    if level == "hard":
        unsure, doubt = rng.randrange(15, 35, 5), rng.randrange(10, 30, 5)
        percent[rare] = {high: hit - unsure, middle: unsure, low: 100 - hit}
        percent[common] = {high: false_alarm, middle: doubt, low: 100 - false_alarm - doubt}
        costs = {rare: {rare: 0, common: rng.randint(4, 12)}, common: {rare: rng.randint(1, 2), common: 0}}
        keys = {"costs": costs, "observed": middle}
    return {
        "title": title,
        "priors": {rare: prior / 100, common: (100 - prior) / 100},
        "likelihoods": {name: {x: p / 100 for x, p in row.items()} for name, row in percent.items()},
        **keys,
    }


def suits(solution: Worked, level: Level) -> bool:
    """What is observed makes a difference to the decision."""
    return len({step.value for step in solution.steps.values() if step.rule.name == "decision"}) > 1
