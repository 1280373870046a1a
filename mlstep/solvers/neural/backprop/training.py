"""The loss, the gradients and the updates, example by example or in batches."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import Any

from mlstep.engine import Rule, Sheet, Slip, Step
from mlstep.problem import Dataset, Row
from mlstep.solvers.neural.backprop.keys import Problem
from mlstep.solvers.neural.backprop.passes import Pass, backward, forward
from mlstep.solvers.neural.backprop.reading import (
    Example,
    drawing,
    has_unit_per_class,
    read_examples,
    read_layers,
    targets,
)
from mlstep.solvers.shared import plots
from mlstep.solvers.shared.activations import Dense
from mlstep.solvers.shared.learner import MSE, PREDICTION, score

LOSS = Rule("loss[{t}]", "E", None, "Loss{when}", idea="Compare each output with its target.")
LOSSES = {
    "half-sse": "sum((y - a)^2) / 2",
    "sse": "sum((y - a)^2)",
    "mse": "sum((y - a)^2) / n",
    "sigmoid": "-sum(y * ln(a) + (1 - y) * ln(1 - a))",
    "softmax": "-sum(y * ln(a))",
}
_AT = "{t},{layer},{unit},{input}"
_OF = "{which} of unit {unit} in layer {layer}{when}"
GRADIENT = Rule(
    f"gradient[{_AT}]",
    "∂E/∂w({layer},{unit},{input})",
    None,
    f"Gradient of {_OF}",
    idea="A weight's gradient comes from its unit's delta and the input that the weight carries.",
)
CHANGE = Rule(
    f"change[{_AT}]",
    "Δw({layer},{unit},{input})",
    "-eta * gradient",
    f"Change in {_OF}",
    idea="Step against the gradient, by the learning rate.",
    slips=[
        Slip("sign", "eta * gradient", "You stepped up the gradient. Step down it."),
        Slip("rate-left-out", "-gradient", "You left out the learning rate, {eta}."),
    ],
)
WEIGHT = Rule(
    f"weight[{_AT}]", "w({layer},{unit},{input})", "w + change", f"New {_OF}", idea="Add the change to the old weight."
)
FIXED = CHANGE.but(formula=None, slips=(), minor=True)
FORWARD = "Each unit sums its weighted inputs into z, and passes on its activation a."
BACKWARD = "A delta says how the loss responds to a unit's z. It is passed backwards."
DOWNHILL = "A gradient says how steeply the loss rises with a weight."
STEP_IS_FLAT = (
    "A step unit runs forward only. It is flat on both sides of 0, so every gradient through it is 0 "
    "and nothing can be learnt. Backpropagation needs a function with a slope, such as the sigmoid."
)


def gradient_rule(problem: Problem, batch: bool, is_bias: bool) -> Rule:
    term = "delta" if is_bias and problem.bias_input == "1" else "delta * x"
    where = "the weight is a bias, whose input is 1" if term == "delta" else "x is the input that the weight multiplies"
    where += "; the sum is over the rows" * batch
    term = f"sum({term})" if batch else term
    minus, wrong = ("-", "") if problem.delta_sign == "target-minus-output" else ("", "-")
    decay = " + 2 * lambda * w" if problem.l2 and not is_bias else ""
    slip = Slip("sign", wrong + term + decay, "Your sign is the other way round: see 'delta_sign' in the conventions.")
    return GRADIENT.but(formula=minus + term + decay, slips=[slip], where=where)


def update_weight(
    sheet: Sheet, problem: Problem, i: int, w: Any, delta: Sequence[Step], x: Sequence[Any]
) -> list[Step]:
    """One weight's gradient, and with a rate its change and new value. `delta` and `x` have an entry an example."""
    sheet, batch = sheet.at(input=i, which=f"weight {i}" if i else "bias"), len(delta) > 1
    inputs: dict[str, Any] = {
        "delta": delta if batch else delta[0],
        "x": x if batch else x[0],
        "lambda": problem.l2 or 0,
    }
    gradient = sheet.step(gradient_rule(problem, batch, not i), w=w, **inputs)
    if not problem.rate:
        return [gradient]
    if i or problem.update_biases:
        change = sheet.step(CHANGE, eta=problem.rate, gradient=gradient)
    else:
        change = sheet.found(FIXED, 0, because="biases are fixed")
    return [gradient, change, sheet.step(WEIGHT, w=w, change=change)]


def update(
    sheet: Sheet, problem: Problem, layers: Sequence[Dense], passes: Sequence[Pass], deltas: Sequence[Any]
) -> tuple[list[Dense], list[Step]]:
    """The new layers, and the new weights or, with no rate, the gradients. `passes` has one entry an example."""
    lines: list[list[Any]] = []
    new = []
    for number, layer in enumerate(layers, 1):
        rows = [[bias, *weights] for bias, weights in zip(layer.bias, layer.weights, strict=True)]
        for unit, row in enumerate(rows, 1):
            at, delta = sheet.at(layer=number, unit=unit), [found[number - 1][unit - 1] for found in deltas]
            for i in range(problem.bias_input == "none", len(row)):
                x = [done.inputs[number - 1][i - 1] if i else int(problem.bias_input) for done in passes]
                steps = update_weight(at, problem, i, row[i], delta, x)
                lines.append([f"w({number},{unit},{i})", row[i], *steps])
                row[i] = steps[-1] if problem.rate else row[i]
        new.append(Dense([row[1:] for row in rows], [row[0] for row in rows], layer.activation))
    header = ["weight", "old", "∂E/∂w", "change", "new"] if problem.rate else ["weight", "value", "∂E/∂w"]
    sheet.table(header, lines, title="w(layer, unit, input)" + "; input 0 is the bias" * (problem.bias_input != "none"))
    return new, [line[-1] for line in lines]


def learn(
    sheet: Sheet, problem: Problem, layers: list[Dense], batch: Sequence[Example], learns: bool
) -> tuple[list[Dense], Step | None, list[Step]]:
    """One update from one or more examples: the new layers, the loss before, and the last values worked out."""
    sheets, names = [sheet], [""]
    if learns and problem.update == "batch" and batch[0].name:
        names = [f" for row {example.name}" for example in batch]
        sheets = [
            sheet.within(f"row[{example.name}]").at(when=name + sheet.subscripts["when"])
            for example, name in zip(batch, names, strict=True)
        ]
    passes: list[Pass] = []
    for at, example, name in zip(sheets, batch, names, strict=True):
        with sheet.section(f"Forward pass{name}", FORWARD, repeated=True):
            passes.append(forward(at, problem, layers, example.x, sheet.subscripts["t"] == "1" and not passes))
    outputs = [a for done in passes for a in done.output]
    if batch[0].y is None:
        return layers, None, outputs
    with sheet.section("Loss", "The loss is the one number that training tries to lower."):
        rule = LOSS.but(formula=LOSSES[layers[-1].activation if problem.loss == "cross-entropy" else problem.loss])
        loss = sheet.step(rule, y=[y for example in batch for y in example.y or ()], a=outputs, n=len(outputs))
    if not learns:
        return layers, loss, outputs
    deltas = []
    for at, example, name, done in zip(sheets, batch, names, passes, strict=True):
        with sheet.section(f"Backward pass{name}", BACKWARD, repeated=True):
            deltas.append(backward(at, problem, layers, done, example.y or (), len(outputs)))
    with sheet.section("New weights" if problem.rate else "Gradients", DOWNHILL):
        layers, results = update(sheet, problem, layers, passes, deltas)
    return layers, loss, results


def score_queries(sheet: Sheet, problem: Problem, data: Dataset, predictions: Mapping[Row, Step]) -> None:
    """Score those that give their target: by accuracy if a class is predicted, else by the mean squared error."""
    rows = [row for row in predictions if data.targets and all(map(row.has, data.targets))]
    if not rows:
        return
    found = [predictions[row] for row in rows]
    with sheet.section("Scoring the queries", "Where a query gives its true value, the prediction can be checked."):
        at = sheet.within("queries")
        if has_unit_per_class(problem, data):
            sheet.answer(score(at, data, rows, found, regress=False))
            return
        y = [y for row in rows for y in targets(sheet, problem, data, row) or ()]
        a = [a for step in found for a in (step if len(data.targets) > 1 else [step])]
        sheet.answer(at.step(MSE.using(squared_error="(y - a)^2"), y=y, a=a, n=len(y)))


def predict(sheet: Sheet, problem: Problem, data: Dataset, layers: Sequence[Dense], written_out: bool) -> None:
    predictions = {}
    for query in data.queries:
        title = "Prediction" if query.name == "query" else f"Prediction for {query.name}"
        with sheet.section(title, "A prediction is a forward pass with the final weights.", repeated=True):
            at = sheet.within("predict").at(t=query.name, when=f" for {query.name}")
            output = forward(at, problem, layers, data.vector(query), written_out and query is data.queries[0]).output
            if has_unit_per_class(problem, data):
                found = sheet.choose(PREDICTION, "max", dict(zip(data.classes, output, strict=True)), query=query.name)
            else:
                rule = PREDICTION.but(idea="The prediction is the output layer's activation.")
                found = sheet.found(rule, output if len(output) > 1 else output[0], query=query.name)
            sheet.answer(found)
        predictions[query] = found
    score_queries(sheet, problem, data, predictions)


def solve(sheet: Sheet, problem: Problem) -> None:
    data, examples = read_examples(sheet, problem)
    layers = read_layers(sheet, problem, len(data.features), examples)
    has_step = any(layer.activation == "step" for layer in layers)
    learns = bool(examples) and examples[0].y is not None and not has_step
    trains = learns and problem.rate is not None
    if learns:
        sheet.question("Train the network by backpropagation." if trains else "Find the gradient of the loss.")
    sheet.question("Work out the network's output.")
    sheet.figure(drawing(problem, data, layers))
    batches = [examples] if learns and problem.update == "batch" else [[example] for example in examples]
    epochs = problem.epochs if trains else 1
    units = sum(len(layer.bias) for layer in layers)
    weights = sum(len(layer.bias) * (len(layer.weights[0]) + 1) for layer in layers)
    steps = len(examples) * units * (2 + learns) + len(batches) * weights * (learns + 2 * trains)
    sheet.foresee(epochs * steps, "epochs" if epochs > 1 else "layers", "Use fewer epochs, rows or units.")
    batches *= epochs
    losses, results = [], list[Step]()
    for t, batch in enumerate(batches, 1):
        row = batch[0].name if len(batch) == 1 else ""
        title = f"Update {t}{row and f': row {row}'}" if trains else f"Row {row}"
        when = "" if len(batches) == 1 else f" in update {t}" if trains else f" for row {row}"
        with sheet.section(title, repeated=True) if len(batches) > 1 else nullcontext():
            layers, loss, latest = learn(sheet.at(t=t, when=when), problem, layers, batch, learns)
        losses += [(t, loss)] if loss else []
        results = latest if trains else results + latest
    if trains and len(losses) > 2:
        sheet.plot(lambda: plots.curve_plot("The loss before each update", "update", "loss", losses))
    sheet.answer(*results)
    predict(sheet, problem, data, layers, not examples)
    if has_step:
        sheet.note(STEP_IS_FLAT)
