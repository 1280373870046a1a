"""Kernels, and the Gram matrix of the training rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mlstep.engine import Num, Rule, Sheet, Slip, Step, value_of
from mlstep.engine.figures import floats
from mlstep.engine.numbers import add, is_finite, multiply
from mlstep.problem import Dataset, ProblemError
from mlstep.solvers.classifiers.svm.keys import Problem

MOST_ROWS = 300
MOST_DEGREE = 10
MOST_SHOWN = 8
# A linear machine needs its dot products only for the search, and nobody reads those of more rows than this.
_MOST_RECORDED = 24

LINEAR = Rule(
    "kernel[{query},{row}]",
    "K({query}, {row})",
    "x @ z",
    "Kernel of {query} and row {row}",
    idea="The linear kernel is the dot product of the two rows.",
)
POLYNOMIAL = LINEAR.but(
    formula="(gamma * (x @ z) + coef0)^degree",
    idea="Scale the dot product, add the constant, and raise that to the degree.",
    slips=[Slip("constant-left-out", "(gamma * (x @ z))^degree", "You left out the constant. Add {coef0} first.")],
)
RBF = LINEAR.but(
    formula="exp(-gamma * sum((x - z)^2))",
    idea="The kernel falls from 1 as the squared distance between the two rows grows.",
    slips=[Slip("distance-not-squared", "exp(-gamma * norm(x - z))", "You used the distance. Use its square.")],
)
GRAM = Rule("gram[{row},{other}]", "K({row}, {other})", None, "Gram entry of rows {row} and {other}")


@dataclass(frozen=True)
class Kernel:
    name: str
    rule: Rule
    constants: Mapping[str, Any]

    @classmethod
    def of(cls, problem: Problem) -> "Kernel":
        if problem.kernel == "linear":
            return cls("linear", LINEAR, {})
        if problem.kernel == "rbf":
            return cls("rbf", RBF, {"gamma": problem.gamma})
        if problem.degree > MOST_DEGREE:
            raise ProblemError(f"The degree is past the limit of {MOST_DEGREE}.", "Lower it.", "degree")
        rule = POLYNOMIAL.but(formula="(x @ z + coef0)^degree") if problem.gamma == 1 else POLYNOMIAL
        return cls("poly", rule, {"gamma": problem.gamma, "coef0": problem.coef0, "degree": problem.degree})

    @property
    def is_linear(self) -> bool:
        return self.name == "linear"

    def over_plane(self, z: tuple[float, float], x: Any, y: Any) -> Any:
        """The kernel of z with every point of a grid, to draw with."""
        import numpy as np

        constants = {name: floats(value) for name, value in self.constants.items()}
        if self.name == "rbf":
            return np.exp(-constants["gamma"] * ((x - z[0]) ** 2 + (y - z[1]) ** 2))
        return (constants["gamma"] * (x * z[0] + y * z[1]) + constants["coef0"]) ** int(constants["degree"])


@dataclass(frozen=True)
class Gram:
    """Rows go by their place in the data."""

    kernel: Kernel
    x: Sequence[Any]
    steps: dict[tuple[int, int], Step] = field(default_factory=dict)

    def step(self, i: int, j: int) -> Step:
        return self.steps[min(i, j), max(i, j)]

    def entry(self, i: int, j: int) -> Num:
        """Unrounded: a rounded Gram matrix may be that of no points at all, and have no optimum."""
        if self.steps:
            return self.step(i, j).worked_value
        return add(*map(multiply, self.x[i], self.x[j]))


def gram_matrix(sheet: Sheet, kernel: Kernel, data: Dataset) -> Gram:
    names, n = [row.name for row in data.rows], len(data.rows)
    if n > MOST_ROWS:
        raise ProblemError(f"There are {n} rows to train on; the limit is {MOST_ROWS}.", "Use fewer rows.", "data")
    x = [data.vector(row) for row in data.rows]
    gram = Gram(kernel, value_of(x))
    if kernel.is_linear and n > _MOST_RECORDED:
        return gram
    pairs = n * (n + 1) // 2
    sheet.foresee(pairs + 6 * n, "data", "Use fewer rows.", pairs * len(data.features))
    rule = kernel.rule.named_like(GRAM).but(minor=n > MOST_SHOWN)
    with sheet.section("Gram matrix", "Training sees the rows only through the kernel of each pair."):
        for i in range(n):
            for j in range(i, n):
                gram.steps[i, j] = sheet.step(rule, row=names[i], other=names[j], x=x[i], z=x[j], **kernel.constants)
        if not all(is_finite(step.value) for step in gram.steps.values()):
            raise ProblemError("The kernel's values are too large to hold.", "Scale the features down.", "data")
        if n > MOST_SHOWN:
            sheet.note(f"It is {n} × {n}, too large to copy. --detail full shows its entries.")
        else:
            sheet.table(["K", *names], [[name, *(gram.step(i, j) for j in range(n))] for i, name in enumerate(names)])
    return gram
