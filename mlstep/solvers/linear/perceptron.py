"""The perceptron: threshold a weighted sum, and move the weights after each mistake."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Literal

from mlstep.engine import ONE, Rule, Sheet, Slip, Step, Worked, mark, value_of
from mlstep.engine.sheet import MOST_STEPS
from mlstep.engine.values import equal
from mlstep.problem import Dataset, Row, key, setting
from mlstep.problem.table import is_number
from mlstep.problem.types import Count, Label, Matrix, Positive, Update, number
from mlstep.solvers.shared import plots
from mlstep.solvers.shared.learner import ACCURACY, CORRECT, PREDICTION, LearnerProblem, predict_queries
from mlstep.solvers.shared.stories import STORIES, Level, by_level, number_rows, table_text, tenths
from mlstep.solvers.shared.two_classes import two_classes
from mlstep.solvers.shared.weights import Inputs, WeightKeys, read_rows_or_queries

MOST_EPOCHS = 1000


class Problem(WeightKeys, LearnerProblem):
    rate: Positive = setting(1, "The learning rate.")
    epochs: Count | None = setting(None, "The most passes; training stops sooner after a pass with no update.")
    at_zero: Literal["negative", "positive", "mistake"] = setting("negative", "The output when z is exactly 0.")
    rule: Literal["error", "label"] = setting("error", "Add rate·(y - output)·x, or rate·y·x on a mistake.")
    update: Update = setting("online", "Whether weights change after each row, or after each epoch.")
    hidden: Matrix | None = key(None, "Fixed threshold units in front: a row of weights each, bias first.")
    positive: Label | None = key(None, "The positive class.")


Z = Rule(
    "z[{epoch},{row}]",
    "z({row})",
    "sum(w * x)",
    "z for row {row} in epoch {epoch}",
    idea="Multiply each input, the bias input too, by its current weight, and add.",
)
WRONG_SIDE = "z is exactly 0 here, and you took the other side: see 'at_zero' in the conventions."
OUTPUT = Rule(
    "output[{epoch},{row}]",
    "output({row})",
    None,
    "Output for row {row} in epoch {epoch}",
    idea="The output depends only on which side of 0 z falls.",
)
UPDATE = Rule(
    "weights[{epoch},{row}]",
    "w",
    "w + eta * error * x",
    "Weights after row {row} in epoch {epoch}",
    idea="After a mistake, move the weights along the input, towards the right answer. Otherwise leave them.",
    slips=[
        Slip(
            "sign-of-error", "w - eta * error * x", "You moved the weights the wrong way. The error is y minus output."
        ),
        Slip("rate-left-out", "w + error * x", "You left out the learning rate. Multiply the change by {eta}."),
        Slip(
            "bias-not-updated",
            "w + eta * error * x * not_bias",
            "You left the bias alone. It is updated like any weight.",
        ),
    ],
)
KEPT = UPDATE.but(formula=None, slips=())
ERROR_SUM = Rule(
    "error_sum[{epoch}]",
    "total",
    "sum_rows(error * x)",
    "Sum of error times input in epoch {epoch}",
    idea="Add up error times input over the rows that were wrong.",
)
BATCH = UPDATE.using(error="total", x="1").but(formula="w + eta * total")
HIDDEN_Z = Z.but(id="hidden_z[{row},{unit}]", symbol="z_{unit}({row})", title="z of hidden unit {unit} for {row}")
HIDDEN = OUTPUT.but(id="hidden[{row},{unit}]", symbol="h_{unit}({row})", title="Output of hidden unit {unit} for {row}")
QUERY_Z = Z.but(id="z[{row}]", title="z for {row}")
QUERY_OUTPUT = OUTPUT.but(id="output[{row}]", title="Output for {row}")
FINAL = Rule(
    "weights[final]", "w", None, "Final weights", idea="They are the weights after the last row of the last epoch."
)
EPOCHS = Rule("epochs", "epochs", None, "Epochs", idea="Count every pass, the last one too.")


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
        return threshold(
            sheet, naming, z, at_zero == "positive" or (at_zero == "mistake" and self.y(row) < 1), 1, self.low
        )

    def predict(self, sheet: Sheet, query: Row) -> Step:
        z = sheet.step(QUERY_Z, row=query.name, w=self.weights, x=self.x(sheet, query))
        rule = PREDICTION.but(idea=OUTPUT.idea)
        return threshold(sheet, rule, z, self.problem.at_zero == "positive", *self.classes, query=query.name)

    def accuracy(self, sheet: Sheet, xs: dict[Row, Any], when: str) -> Step:
        sheet, lines, outputs = sheet.within(when), [], {}
        for row, x in xs.items():
            at = self.data.sheet_for(sheet, row).at(row=row.name)
            z = at.step(QUERY_Z.but(minor=True), w=self.weights, x=x)
            output = self.output(at, QUERY_OUTPUT.but(minor=True), z, row)
            outputs[row] = output
            lines.append([row.name, z, mark(output, output.value != self.y(row)), self.y(row)])
        sheet.table(["row", "z", "output", "y"], lines, legend="wrong")
        right = [row.name for row, output in outputs.items() if output.value == self.y(row)]
        correct = sheet.count(CORRECT, right, uses=outputs.values())
        return sheet.step(ACCURACY.but(title=f"Accuracy {when} training"), correct=correct, n=len(xs))


def updated(sheet: Sheet, model: Perceptron, wrong: Sequence[tuple[Row, Any, Step]]) -> Step:
    """The weights after the mistakes on these rows, each with its inputs and its output."""
    by_label = model.problem.rule == "label"
    error = "y" if by_label else "(y - output)"
    y = [(1 if model.y(row) == 1 else -1) if by_label else model.y(row) for row, _, _ in wrong]
    common = {
        "w": model.weights,
        "eta": model.problem.rate,
        "not_bias": [name != "bias" for name in model.inputs.names],
    }
    if model.problem.update == "online":
        ((_, x, output),) = wrong
        return sheet.step(UPDATE.using(error=error), y=y[0], output=output, x=x, uses=output, **common)
    width = len(model.inputs.names)
    outputs = [[output] * width for _, _, output in wrong]
    total = sheet.step(
        ERROR_SUM.using(error=error), y=[[v] * width for v in y], output=outputs, x=[x for _, x, _ in wrong]
    )
    return sheet.step(BATCH, total=total, **common)


def epoch(sheet: Sheet, model: Perceptron, xs: dict[Row, Any]) -> tuple[Perceptron, int]:
    """One pass over the rows: the model after it, and its number of mistakes."""
    lines, wrong, mistakes = [], [], 0
    for row, x in xs.items():
        at = sheet.at(row=row.name)
        z = at.step(Z, w=model.weights, x=x)
        output = model.output(at, OUTPUT, z, row)
        if output.value != model.y(row):
            wrong.append((row, x, output))
            mistakes += 1
        if wrong and (model.problem.update == "online" or row is model.data.rows[-1]):
            weights, wrong = updated(at, model, wrong), []
        else:
            weights = at.found(KEPT, model.weights, uses=output, because="no update yet" if wrong else "no update")
        changed = [
            mark(new, not equal(new.value, old)) for new, old in zip(weights, value_of(model.weights), strict=True)
        ]
        lines.append([row.name, value_of(x), model.y(row), z, output, *changed])
        model = replace(model, weights=weights)
    names = [f"w{i}" for i in range(1 - model.inputs.has_bias, len(model.inputs.features) + 1)]
    sheet.table(["row", "x", "y", "z", "output", *names], lines, legend="changed")
    return model, mistakes


def train(sheet: Sheet, model: Perceptron, xs: dict[Row, Any]) -> Perceptron:
    limit = model.problem.epochs or max(1, min(MOST_EPOCHS, MOST_STEPS // (6 * len(xs))))
    starts: list[Any] = []
    because = "the limit" if model.problem.epochs else "it has not converged; set 'epochs' to go on"
    while len(starts) < limit:
        starts.append(value_of(model.weights))
        why = "Each row in turn is classified with the current weights, and a mistake moves them."
        with sheet.section(f"Epoch {len(starts)}", why, repeated=True):
            model, mistakes = epoch(sheet.at(epoch=len(starts)), model, xs)
        if not mistakes:
            because = "the last made no update, so it has converged"
            break
        if again := next((i for i, start in enumerate(starts, 1) if equal(start, model.weights.value)), 0):
            because = f"the weights are back to those that began epoch {again}, so it never converges"
            break
    with sheet.section("After training", "The weights that are left are the model."):
        model = replace(model, weights=sheet.found(FINAL, model.weights))
        epochs = sheet.found(EPOCHS, len(starts), uses=model.weights, because=because)
        sheet.answer(model.weights, epochs)
        model.accuracy(sheet, xs, "after")
    return model


def fit(sheet: Sheet, problem: Problem, data: Dataset) -> Perceptron:
    classes = two_classes(data, problem.positive)
    sheet.convention("positive", classes[0])
    coded = all(map(is_number, classes)) and number(classes[0]) == ONE and number(classes[1]) in (0, -1)
    low = int(number(classes[1])) if coded else -1 if problem.rule == "label" else 0
    features = [f"h{unit}" for unit in range(1, len(problem.hidden) + 1)] if problem.hidden else data.features
    inputs = Inputs(features, problem.bias_input)
    model = Perceptron(problem, data, inputs, classes, low, inputs.start(problem))
    if not data.rows:
        return model
    if problem.hidden:
        with sheet.section("Hidden units", "The fixed units turn each row into new inputs for the unit that learns."):
            xs = {row: model.x(data.sheet_for(sheet, row), row) for row in data.rows}
            sheet.table(["row", *features], [[row.name, *x[inputs.has_bias :]] for row, x in xs.items()])
    else:
        xs = {row: model.x(sheet, row) for row in data.rows}
    with sheet.section("Before training", "The starting weights set the mark to beat."):
        sheet.note("The weights, for {names}, start at {w}.", names=", ".join(inputs.names), w=model.weights)
        model.accuracy(sheet, xs, "before")
    return train(sheet, model, xs)


def solve(sheet: Sheet, problem: Problem) -> None:
    data = read_rows_or_queries(sheet, problem)
    sheet.question(
        "Train a perceptron on the rows, in order." if data.rows else "Classify the query with these weights."
    )
    model = fit(sheet, problem, data)
    predict_queries(sheet, model, data, "The sign of the weighted sum gives the class.")
    if plots.is_drawable(data) and data.rows and not problem.hidden:
        w = value_of(model.weights)
        bias, slopes = (w[0] * int(problem.bias_input), w[1:]) if model.inputs.has_bias else (0, w)
        sheet.plot(lambda: plots.scatter("The final boundary", data, plots.linear_boundary("z = 0", bias, slopes)))


def propose(rng: Random, level: Level) -> dict[str, Any]:
    story = rng.choice(STORIES)
    header, rows = number_rows(rng, story, *by_level(level, (2, 3), (2, 4), (3, 4)), high=3)
    return {
        "title": story.title,
        "data": table_text(header, [[*row[:-1], int(row[-1] == story.classes[0])] for row in rows]),
        "weights": [tenths(rng, -5, 5) for _ in header],
        "rate": rng.choice([0.1, 0.2, 0.5]),
        "epochs": by_level(level, 1, 2, 2),
        "bias_input": by_level(level, 1, 1, -1),
    }


def suits(solution: Worked, level: Level) -> bool:
    """At least two updates; at the hard level, also a row with z exactly 0."""
    steps = solution.steps.values()
    at_zero = any(step.rule is Z and step.value == 0 for step in steps)
    return sum(step.rule.name == "weights" and bool(step.formula) for step in steps) >= 2 and at_zero == (
        level == "hard"
    )
