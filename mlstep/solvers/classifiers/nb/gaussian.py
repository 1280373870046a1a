"""Likelihoods of numbers: a normal density for each class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mlstep.engine import ZERO, Sheet, Slip, Step, compare
from mlstep.problem import Dataset, ProblemError, Row
from mlstep.solvers.classifiers.nb.categorical import LIKELIHOOD
from mlstep.solvers.classifiers.nb.keys import Problem
from mlstep.solvers.shared.scaling import MEAN, moments

DENSITY = LIKELIHOOD.but(
    formula="exp(-(x - mu)^2 / (2 * sigma^2)) / (sigma * sqrt(2 * pi))",
    idea="Put the value into the normal density with this class's mean and deviation.",
    share=False,
    slips=[
        Slip(
            "variance-for-deviation",
            "exp(-(x - mu)^2 / (2 * sigma^2)) / (sigma^2 * sqrt(2 * pi))",
            "You divided by the variance. Outside the exponential it is the deviation, {sigma}.",
        )
    ],
)


@dataclass(frozen=True)
class Gaussians:
    feature: str
    parameters: Mapping[str, tuple[Any, Any]]  # each class's mean and deviation, unless its factor is dropped
    densities: dict[tuple[str, str], Step] = field(default_factory=dict)

    def factors(self, sheet: Sheet, query: Row, class_: str) -> list[Step]:
        if not query.has(self.feature) or class_ not in self.parameters:
            return []
        value, (mu, sigma) = query.label(self.feature), self.parameters[class_]
        if (value, class_) not in self.densities:
            at = sheet.at(feature=self.feature, value=value, class_=class_)
            self.densities[value, class_] = at.step(DENSITY, x=query.number(self.feature), mu=mu, sigma=sigma)
        return [self.densities[value, class_]]

    def learnt(self) -> list[Step]:
        return [x for pair in self.parameters.values() for x in pair if isinstance(x, Step)]


def from_rows(
    sheet: Sheet, problem: Problem, data: Dataset, features: Sequence[str], classes: Sequence[str]
) -> list[Gaussians]:
    found, lines = [], []
    for feature in features:
        parameters = {}
        for class_ in classes:
            x = data.subset(data.of_class(class_)).column(feature)
            if not x:
                raise ProblemError(f"No row of class {class_} has a value for '{feature}'.", "Fill some in.", "data")
            if problem.sd is None:
                mean, variance, sd = moments(sheet, f"{feature},{class_}", x, problem.variance)
            else:
                mean, variance, sd = sheet.step(MEAN, of=f"{feature},{class_}", x=x, n=len(x)), None, problem.sd
            lines.append([feature, class_, mean, variance, sd])
            if compare(sd, ZERO) > 0:
                parameters[class_] = (mean, sd)
            else:
                _no_spread(sheet, problem, feature, class_)
        found.append(Gaussians(feature, parameters))
    sheet.table(["feature", "class", "mean", "variance", "deviation"], lines)
    return found


def _no_spread(sheet: Sheet, problem: Problem, feature: str, class_: str) -> None:
    cause = f"'{feature}' does not vary within class {class_}, so it has no normal density there."
    if problem.zero_variance == "error":
        cure = f"Add 'zero_variance: drop', fix a deviation with 'sd', or add 'categorical: [{feature}]'."
        raise ProblemError(cause, cure, "data")
    sheet.note(f"{cause} Its factor is left out for that class.")
    sheet.warn("A factor is dropped for only some classes, so the scores are not comparable.")
