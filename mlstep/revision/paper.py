"""A mock paper: fresh calculations and concept questions across topics, sized to the time."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from random import Random

from mlstep import catalogue
from mlstep.engine import Step, Worked
from mlstep.revision.cards import Question, all_cards
from mlstep.revision.plan import interleaved
from mlstep.revision.skills import CARD, skill_topics
from mlstep.tutor.fresh import Fresh, generate
from mlstep.tutor.questions import questions

# Each step asked, and each concept question, is one mark.
MINUTES_A_STEP = 2
MINUTES_A_CONCEPT = 1
_CONCEPT_SHARE = 0.25  # of the time, which is 40% of the marks
_MOST_STEPS = 6


@dataclass(frozen=True)
class Calculation:
    fresh: Fresh
    steps: Sequence[Step]


@dataclass(frozen=True)
class Paper:
    seed: int
    minutes: int
    calculations: Sequence[Calculation]
    concepts: Sequence[Question]

    @property
    def marks(self) -> int:
        return sum(len(calculation.steps) for calculation in self.calculations) + len(self.concepts)


def key_steps(solution: Worked, most: int) -> list[Step]:
    """The last result of each kind, for up to two thirds of the marks; and on the way, the first step of each kind."""
    asked = questions(solution)
    firsts = list({step.rule.name: step for step in reversed(asked)}.values())[::-1]
    firsts.sort(key=asked.index)
    results = list({step.rule.name: step for step in asked if step in solution.answers}.values())
    chosen = list(dict.fromkeys([*results[-max(1, 2 * most // 3) :], *firsts]))[:most]
    return [step for step in asked if step in chosen]


def _across_topics(names: dict[str, str], rng: Random) -> list[str]:
    groups = [[name for name, own in names.items() if own == topic] for topic in catalogue.TOPICS]
    return interleaved([rng.sample(group, len(group)) for group in rng.sample(groups, len(groups))])


def set_paper(topics: Sequence[str], minutes: int, seed: int, level: str = "exam") -> Paper:
    rng, skills = Random(seed), skill_topics(topics)
    cards = [
        all_cards()[name.removeprefix(CARD)]
        for name in _across_topics({s: t for s, t in skills.items() if s.startswith(CARD)}, rng)
    ]
    concepts = interleaved([rng.sample(list(card.questions), len(card.questions)) for card in cards])
    concepts = concepts[: max(1, int(minutes * _CONCEPT_SHARE / MINUTES_A_CONCEPT))]
    steps_left = max(1, (minutes - len(concepts) * MINUTES_A_CONCEPT) // MINUTES_A_STEP)
    calculations = []
    for solver in cycle(_across_topics({s: t for s, t in skills.items() if not s.startswith(CARD)}, rng)):
        fresh = generate(solver, rng.randrange(100_000), level)
        calculations.append(Calculation(fresh, key_steps(fresh.solution, min(_MOST_STEPS, steps_left))))
        steps_left -= len(calculations[-1].steps)
        if steps_left < 2:
            break
    return Paper(seed, minutes, calculations, concepts)
