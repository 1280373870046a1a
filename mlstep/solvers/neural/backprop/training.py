"""The loss, the gradients and the updates, example by example or in batches."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from mlstep.engine import Given, Rule, Sheet, Slip, Step, value_of
from mlstep.engine.figures import Network
from mlstep.engine.numbers import add
from mlstep.problem import Dataset, ProblemError, Row, has_table, read_data, read_queries_alone
from mlstep.problem.table import feature_names
from mlstep.problem.types import same_length
from mlstep.solvers.neural.backprop.keys import Problem
from mlstep.solvers.neural.backprop.passes import Pass, backward, forward
from mlstep.solvers.shared import plots
from mlstep.solvers.shared.activations import Dense, dense_layer
from mlstep.solvers.shared.learner import PREDICTION

LOSS = Rule("loss[{t}]", "E", None, "Loss before update {t}", idea="Compare each output with its target.")
LOSSES = {
    "half-sse": "sum((y - a)^2) / 2",
    "sse": "sum((y - a)^2)",
    "mse": "sum((y - a)^2) / n",
    "sigmoid": "-sum(y * ln(a) + (1 - y) * ln(1 - a))",
    "softmax": "-sum(y * ln(a))",
}
_AT = "{t},{layer},{unit},{input}"
_OF = "weight {input} of unit {unit} in layer {layer}"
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
FORWARD = "Each unit sums its weighted inputs into z, and its activation a goes on to the next layer."
BACKWARD = "A delta says how the loss responds to a unit's z; it is passed back from the output."


@dataclass(frozen=True)
class Example:
    name: str
    x: Sequence[Any]
    y: Sequence[Any] | None


def gradient_rule(problem: Problem, batch: bool, is_bias: bool) -> Rule:
    term = "sum(delta * x)" if batch else "delta * x"
    minus, wrong = ("-", "") if problem.delta_sign == "target-minus-output" else ("", "-")
    decay = " + 2 * lambda * w" if problem.l2 and not is_bias else ""
    slip = Slip("sign", wrong + term + decay, "Your sign is the other way round: see 'delta_sign' in the conventions.")
    return GRADIENT.but(formula=minus + term + decay, slips=[slip])


def update(
    sheet: Sheet, problem: Problem, layers: Sequence[Dense], passes: Sequence[Pass], deltas: Sequence[Any]
) -> tuple[list[Dense], list[Step]]:
    """The new layers, and the new weights or, with no rate, the gradients. `passes` has one entry an example."""
    lines, new, batch = [], [], len(passes) > 1
    for number, layer in enumerate(layers, 1):
        rows = []
        for unit, (bias, weights) in enumerate(zip(layer.bias, layer.weights, strict=True)):
            row = [bias, *weights]
            for i in range(problem.bias_input == "none", len(row)):
                at = sheet.at(layer=number, unit=unit + 1, input=i)
                delta = [found[number - 1][unit] for found in deltas]
                x = [done.inputs[number - 1][i - 1] if i else int(problem.bias_input) for done in passes]
                inputs = {"delta": delta if batch else delta[0], "x": x if batch else x[0], "lambda": problem.l2 or 0}
                line = [
                    f"w({number},{unit + 1},{i})",
                    row[i],
                    at.step(gradient_rule(problem, batch, not i), w=row[i], **inputs),
                ]
                if problem.rate and (i or problem.update_biases):
                    change = at.step(CHANGE, eta=problem.rate, gradient=line[2])
                elif problem.rate:
                    change = at.found(CHANGE.but(formula=None, slips=(), minor=True), 0, because="biases are fixed")
                if problem.rate:
                    row[i] = at.step(WEIGHT, w=row[i], change=change)
                    line += [change, row[i]]
                lines.append(line)
            rows.append(row)
        new.append(Dense([row[1:] for row in rows], [row[0] for row in rows], layer.activation))
    sheet.table(
        ["weight", "old", "∂E/∂w", "change", "new"][: len(lines[0])],
        lines,
        title="w(layer, unit, input); input 0 is the bias",
    )
    return new, [line[-1] for line in lines]


def learn(
    sheet: Sheet, problem: Problem, layers: list[Dense], batch: Sequence[Example]
) -> tuple[list[Dense], Step | None, list[Step]]:
    """One update from one or more examples: the new layers, the loss before, and the last values worked out."""
    sheets = [sheet.within(f"row[{e.name}]") if problem.update == "batch" and e.name else sheet for e in batch]
    names = [f" for row {example.name}" if len(batch) > 1 else "" for example in batch]
    passes = []
    for at, example, name in zip(sheets, batch, names, strict=True):
        with sheet.section(f"Forward pass{name}", FORWARD, repeated=True):
            passes.append(forward(at, problem, layers, example.x))
    outputs = [a for done in passes for a in done.output]
    if batch[0].y is None:
        return layers, None, outputs
    with sheet.section("Loss", "The loss is the one number that training tries to lower."):
        rule = LOSS.but(formula=LOSSES[layers[-1].activation if problem.loss == "cross-entropy" else problem.loss])
        loss = sheet.step(rule, y=[y for example in batch for y in example.y or ()], a=outputs, n=len(outputs))
        if any(layer.activation == "step" for layer in layers):
            sheet.note(
                "The step function is flat on both sides of 0, so every gradient through it is 0 and nothing can be learnt."
            )
            return layers, loss, outputs
    deltas = []
    for at, example, name, done in zip(sheets, batch, names, passes, strict=True):
        with sheet.section(f"Backward pass{name}", BACKWARD, repeated=True):
            deltas.append(backward(at, problem, layers, done, example.y or (), len(outputs)))
    with sheet.section(
        "Update" if problem.rate else "Gradients",
        "Each weight's gradient says which way, and how steeply, the loss rises.",
    ):
        layers, results = update(sheet, problem, layers, passes, deltas)
    return layers, loss, results


def read_examples(sheet: Sheet, problem: Problem) -> tuple[Dataset, list[Example]]:
    if has_table(problem):
        data = read_data(sheet, problem)
        return data, [Example(row.name, data.vector(row), targets(problem, data, row)) for row in data.rows]
    if problem.input is None and problem.query is None:
        raise ProblemError("The network has no input.", "Give 'input' (with 'expected' to train), or 'data'.", "layers")
    data = read_queries_alone(sheet, problem, feature_names(len(problem.input)) if problem.input else ())
    return data, [Example("", problem.input, problem.expected)] if problem.input else []


def targets(problem: Problem, data: Dataset, row: Row) -> Sequence[Any]:
    """A row's target numbers. One column of classes before a softmax is coded one-hot."""
    if len(data.targets) == 1 and problem.layers[-1].activation == "softmax":
        return [int(data.y(row) == name) for name in data.classes]
    return [row.number(column) for column in data.targets]


def read_layers(sheet: Sheet, problem: Problem, width: int, examples: Sequence[Example]) -> list[Dense]:
    layers, has_bias = [], problem.bias_input != "none"
    for i, keys in enumerate(problem.layers):
        layers.append(dense_layer(keys, width, ("layers", i), "sigmoid", problem.weight_rows, has_bias))
        width = len(layers[-1].weights)
    givens: list[Given] = []
    for number, layer in enumerate(layers, 1):
        givens += layer.givens(f"layer {number}", has_bias)
    sheet.given("layers", *givens)
    sheet.convention("activations", ", ".join(layer.activation for layer in layers))
    for example in examples:
        if example.y is not None:
            same_length("target" if example.name else "expected", example.y, "output units", width)
            if problem.loss == "cross-entropy":
                check_cross_entropy(layers[-1].activation, value_of(example.y))
    return layers


def check_cross_entropy(activation: str, y: Sequence[Any]) -> None:
    if activation not in ("sigmoid", "softmax"):
        raise ProblemError(
            f"Cross-entropy needs probabilities, which {activation} does not give.",
            "End with sigmoid or softmax.",
            "loss",
        )
    if not all(0 <= target <= 1 for target in y) or (activation == "softmax" and add(*y) != 1):
        raise ProblemError(
            "Cross-entropy needs targets that are probabilities.", "Use 0s and 1s; after softmax, one 1.", "loss"
        )


def solve(sheet: Sheet, problem: Problem) -> None:
    data, examples = read_examples(sheet, problem)
    layers = read_layers(sheet, problem, len(data.features), examples)
    learns = bool(examples) and examples[0].y is not None and all(layer.activation != "step" for layer in layers)
    trains = learns and problem.rate is not None
    sheet.question(
        "Train the network by backpropagation."
        if trains
        else "Find the gradient of the loss by each weight."
        if learns
        else "Work out the network's output."
    )
    units = [
        list(data.features),
        *([f"{n},{u + 1}" for u in range(len(layer.bias))] for n, layer in enumerate(layers, 1)),
    ]
    sheet.figure(
        Network(
            "The network at the start",
            units,
            [layer.weights for layer in layers],
            [layer.bias for layer in layers] * (problem.bias_input != "none"),
        )
    )
    epochs = problem.epochs if trains else 1
    sheet.foresee(
        epochs
        * len(examples)
        * 3
        * sum(len(layer.bias) * (1 + (len(layer.weights[0]) + 1) * (problem.update == "online")) for layer in layers),
        "epochs",
        "Use fewer epochs or rows.",
    )
    batches = ([examples] if learns and problem.update == "batch" else [[example] for example in examples]) * epochs
    losses, results = [], []
    for t, batch in enumerate(batches, 1):
        title = (f"Update {t}" if trains else f"Example {t}") + (
            f": row {batch[0].name}" if len(batch) == 1 and batch[0].name else ""
        )
        with sheet.section(title, repeated=True) if len(batches) > 1 else nullcontext():
            layers, loss, latest = learn(sheet.at(t=t), problem, layers, batch)
        losses += [(t, loss)] if loss else []
        results = latest if trains else results + latest
    if trains and len(losses) > 2:
        sheet.plot(lambda: plots.curve_plot("The loss before each update", "update", "loss", losses))
    for query in data.queries:
        with sheet.section(f"Prediction for {query.name}", "A prediction is a forward pass with the final weights."):
            output = forward(sheet.within("predict").at(t=query.name), problem, layers, data.vector(query)).output
            rule = PREDICTION.but(idea="The prediction is the output layer's activation.")
            sheet.answer(sheet.found(rule, output if len(output) > 1 else output[0], query=query.name))
    sheet.answer(*results)
