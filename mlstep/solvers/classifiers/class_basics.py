"""What the classifiers of numeric rows start with: enough classes, and their priors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mlstep.engine import Num, Sheet, Step, value_of
from mlstep.engine.numbers import add
from mlstep.problem import Dataset, ProblemError, Row
from mlstep.problem.types import sums_to_one
from mlstep.solvers.classifiers.nb.model import COUNT, PRIOR, by_class
from mlstep.solvers.shared.learner import PREDICTION

GIVEN_PRIOR = PRIOR.but(formula=None, minor=True)


@dataclass(frozen=True)
class OnlyClass:
    """The model of a fold or a sample that happens to hold one class."""

    label: str

    def predict(self, sheet: Sheet, query: Row) -> Step:
        return sheet.found(PREDICTION, self.label, query=query.name, because="the only class among the training rows")

    def confidence(self, sheet: Sheet, query: Row, prediction: Step) -> Step:
        return sheet.found(GIVEN_PRIOR.but(id="confidence[{query}]"), 1, query=query.name, class_=self.label)


def need_two_classes(classes: Sequence[str], at: str = "data") -> None:
    if len(classes) < 2:
        cause = f"There is only the class '{classes[0]}', so there is nothing to tell apart."
        raise ProblemError(cause, "Give at least two classes.", at)


def class_sizes(sheet: Sheet, data: Dataset, classes: Sequence[str]) -> dict[str, Step]:
    return {c: sheet.count(COUNT, (row.name for row in data.of_class(c)), class_=c) for c in classes}


def class_shares(sheet: Sheet, sizes: Mapping[str, Step]) -> dict[str, Step]:
    total = add(*value_of(list(sizes.values())))
    return {c: sheet.step(PRIOR, class_=c, n_c=n, N=total) for c, n in sizes.items()}


def given_priors(sheet: Sheet, given: Mapping[str, Num], classes: Sequence[str]) -> dict[str, Step]:
    sums_to_one(given.values(), "The priors", "priors")
    if not all(given.values()):
        raise ProblemError("A prior of 0 has no logarithm.", "Give every class a prior above 0.", "priors")
    priors = by_class(given, classes, ("priors",))
    return {c: sheet.found(GIVEN_PRIOR, p, class_=c, because="given") for c, p in priors.items()}
