"""Support vector regression: the epsilon-insensitive loss of a given line."""

from dataclasses import dataclass

from mlstep.engine import Rule, Sheet, Slip, Step, compare, mark
from mlstep.engine.figures import Curve, Plot, Points, floats
from mlstep.problem import Dataset, ProblemError, Row
from mlstep.solvers.classifiers.svm.keys import Problem
from mlstep.solvers.classifiers.svm.machine import OBJECTIVE, OUTPUT, SCORE, SQUARED_NORM
from mlstep.solvers.shared import plots
from mlstep.solvers.shared.learner import PREDICTION

RESIDUAL = Rule("residual[{row}]", "r({row})", "y - f", "Residual of row {row}", minor=True)
TUBE_LOSS = Rule(
    "slack[{row}]",
    "ξ({row})",
    "max(0, abs(y - f) - tube)",
    "Epsilon-insensitive loss of row {row}",
    idea="Only the part of the error that sticks out of the tube counts.",
    slips=[
        Slip("tube-not-subtracted", "abs(y - f) * (abs(y - f) > tube)", "That is the whole error. Take off {tube}."),
        Slip("negative-slack", "abs(y - f) - tube", "The loss is never negative. Inside the tube it is 0."),
    ],
)
TOTAL = Rule("loss", "loss", "sum(xi)", "Total epsilon-insensitive loss", idea="Add the losses of the rows.")
MEAN = Rule("mean_loss", "mean loss", "loss / n", "Mean epsilon-insensitive loss", minor=True)


@dataclass(frozen=True)
class Line:
    data: Dataset
    w: Step
    b: Step

    def predict(self, sheet: Sheet, query: Row) -> Step:
        return sheet.step(SCORE.named_like(PREDICTION), query=query.name, w=self.w, x=self.data.vector(query), b=self.b)


def tube_loss(sheet: Sheet, problem: Problem, line: Line) -> None:
    data, tube = line.data, problem.tube
    if tube is None:
        raise ProblemError("The loss needs the half-width of the tube.", "Add, say, 'tube: 0.5'.", "task")
    with sheet.section("Loss", "Errors within the tube round the line cost nothing."):
        lines, slacks = [], []
        for row in data.rows:
            at, y = data.sheet_for(sheet, row).at(row=row.name), row.number(data.target)
            f = at.step(SCORE.named_like(OUTPUT), w=line.w, x=data.vector(row), b=line.b)
            residual, slack = at.step(RESIDUAL, y=y, f=f), at.step(TUBE_LOSS, y=y, f=f, tube=tube)
            slacks.append(slack)
            lines.append([row.name, y, f, residual, mark(slack, compare(slack, 0) > 0)])
        sheet.table(["row", "y", "f", "y - f", "loss"], lines, legend="outside the tube")
        total = sheet.step(TOTAL, xi=slacks)
        sheet.step(MEAN, loss=total, n=len(slacks))
        sheet.answer(total)
        squared = sheet.step(SQUARED_NORM.but(minor=problem.c is None), w=line.w)
        if problem.c is not None:
            sheet.answer(sheet.step(OBJECTIVE, norm2_w=squared, c=problem.c, xi=slacks))

    def plot() -> Plot:
        at = [plots.in_plane((*data.vector(row), row.number(data.target))) for row in data.rows]
        ends, (w, b, half) = (min(at)[0], max(at)[0]), floats((line.w[0], line.b, tube))
        edges = (("f", 0), ("tube", half), ("tube", -half))
        curves = [Curve(name, [(x, w * x + b + up) for x in ends], name != "f") for name, up in edges]
        rows = Points("", at, [row.name for row in data.rows])
        return Plot("The line and its tube", data.features[0], data.target, [rows, *curves])

    if len(data.features) == 1:
        sheet.plot(plot)
