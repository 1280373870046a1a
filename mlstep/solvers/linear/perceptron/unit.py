"""A threshold unit with its weights, perhaps behind fixed hidden units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mlstep.engine import Rule, Sheet, Slip, Step, mark
from mlstep.problem import Dataset, Row
from mlstep.solvers.linear import families
from mlstep.solvers.linear.perceptron.keys import Problem
from mlstep.solvers.shared.learner import ACCURACY, CORRECT, PREDICTION
from mlstep.solvers.shared.weights import Inputs

Z = families.Z.but(id="z[{epoch},{row}]", title="z for row {row} in epoch {epoch}", slips=())
WRONG_SIDE = "z is exactly 0 here, and you took the other side: see 'at_zero' in the conventions."
OUTPUT = Rule(
    "output[{epoch},{row}]",
    "output({row})",
    None,
    "Output for row {row} in epoch {epoch}",
    idea="The output depends only on which side of 0 z falls.",
)
HIDDEN_Z = Z.but(id="hidden_z[{row},{unit}]", symbol="z_{unit}({row})", title="z of hidden unit {unit} for {row}")
HIDDEN = OUTPUT.but(id="hidden[{row},{unit}]", symbol="h_{unit}({row})", title="Output of hidden unit {unit} for {row}")
QUERY_Z = Z.but(id="z[{row}]", title="z for {row}")
QUERY_OUTPUT = OUTPUT.but(id="output[{row}]", title="Output for {row}")


def threshold(sheet: Sheet, naming: Rule, z: Step, zero_is_high: bool, high: Any, low: Any, **at: Any) -> Step:
    test, other = (">=", ">") if zero_is_high else (">", ">=")
    slip = Slip("wrong-side-at-zero", f"if(z {other} 0, positive, negative)", WRONG_SIDE)
    rule = naming.but(formula=f"if(z {test} 0, positive, negative)", slips=[slip])
    if not isinstance(high, str):
        rule = rule.using(positive=str(high), negative=str(low))
    return sheet.step(rule, z=z, positive=high, negative=low, **at)


@dataclass(frozen=True)
class Perceptron:
    problem: Problem
    data: Dataset
    inputs: Inputs
    classes: tuple[str, str]
    low: int  # how the negative class is coded
    weights: Any

    def y(self, row: Row) -> int:
        return 1 if self.data.y(row) == self.classes[0] else self.low

    def x(self, sheet: Sheet, row: Row) -> tuple[Any, ...]:
        """What the trained unit sees: the row, or what the hidden units make of it."""
        x: Sequence[Any] = self.data.vector(row)
        if self.problem.hidden:
            seen, x = Inputs(self.data.features, self.problem.bias_input), []
            for unit, w in enumerate(self.problem.hidden, 1):
                at = sheet.at(row=row.name, unit=unit)
                z = at.step(HIDDEN_Z, w=seen.check(w, ("hidden", unit - 1)), x=seen.of(self.data.vector(row)))
                x.append(threshold(at, HIDDEN, z, self.problem.at_zero == "positive", 1, 0))
        return self.inputs.of(x)

    def output(self, sheet: Sheet, naming: Rule, z: Step, row: Row) -> Step:
        at_zero = self.problem.at_zero
        zero_is_high = at_zero == "positive" or (at_zero == "mistake" and z.value == 0 and self.y(row) < 1)
        return threshold(sheet, naming, z, zero_is_high, 1, self.low)

    def predict(self, sheet: Sheet, query: Row) -> Step:
        z = sheet.step(QUERY_Z, row=query.name, w=self.weights, x=self.x(sheet, query))
        if z.value == 0:
            side = "positive" if self.problem.at_zero == "positive" else "negative"
            sheet.note(f"z is exactly 0: the query lies on the boundary, which counts as {side} here.")
        rule = PREDICTION.but(idea=OUTPUT.idea)
        return threshold(sheet, rule, z, self.problem.at_zero == "positive", *self.classes, query=query.name)

    def accuracy(self, sheet: Sheet, xs: dict[Row, Any], when: str) -> Step:
        sheet, lines, outputs = sheet.within(when), [], {}
        for row, x in xs.items():
            at = sheet.at(row=row.name)
            z = at.step(QUERY_Z.but(minor=True), w=self.weights, x=x)
            output = self.output(at, QUERY_OUTPUT.but(minor=True), z, row)
            outputs[row] = output
            lines.append([row.name, z, mark(output, output.value != self.y(row)), self.y(row)])
        sheet.table(["row", "z", "output", "y"], lines, legend="wrong")
        right = [row.name for row, output in outputs.items() if output.value == self.y(row)]
        correct = sheet.count(CORRECT, right, uses=outputs.values())
        return sheet.step(ACCURACY.but(title=f"Accuracy {when} training"), correct=correct, n=len(xs))
