"""The way forward through time, and the loss."""

from typing import Any

from mlstep.engine import ZERO, Given, Rule, Sheet, Slip, Step, compare, make_table
from mlstep.engine.values import transpose
from mlstep.errors import counted
from mlstep.problem import ProblemError
from mlstep.problem.types import shaped, sums_to_one
from mlstep.solvers.neural import recurrent
from mlstep.solvers.neural.recurrent import NET, STATE, Weights
from mlstep.solvers.neural.rnn.gradients import Moment, Unrolled, through_time
from mlstep.solvers.neural.rnn.keys import Problem
from mlstep.solvers.shared.activations import Dense, activated, dense_layer

OUTPUT = Rule("output[{t}]", "o({t})", None, "Output at step {t}")
OUTPUT_NET = Rule(
    "output_z[{t}]",
    "u({t})",
    "V @ h + c",
    "Net input of the output layer at step {t}",
    idea="Weight this step's state by the output weights, and add the output bias.",
    slips=[Slip("output-bias-left-out", "V @ h", "You left out the output bias. Add it.")],
)
HALF_SSE = Rule(
    "loss[{t}]",
    "L({t})",
    "sum((y - a)^2) / 2",
    "Loss at step {t}",
    idea="Square each difference from the target, add them, and halve the sum.",
    slips=[Slip("half-left-out", "sum((y - a)^2)", "You left out the half. Divide by 2.")],
)
CROSS_ENTROPY = HALF_SSE.but(
    formula="-sum(y * ln(a))",
    idea="Take minus the natural logarithm of the probability given to the target.",
    slips=[Slip("log2-for-ln", "-sum(y * log2(a))", "You took logarithms to base 2. A loss uses ln.")],
)
LOSS = Rule(
    "loss",
    "L",
    "sum(L_t)",
    "Total loss",
    idea="Add the losses of all the steps that have a target.",
    slips=[Slip("mean-for-sum", "mean(L_t)", "You averaged over the steps. Just add them.")],
)


def read_output(sheet: Sheet, problem: Problem, units: int) -> Dense | None:
    if problem.output is None:
        return None
    layer = dense_layer(problem.output, units, ("output",), "linear", problem.weight_rows)
    typed = layer.weights if problem.weight_rows == "to" else transpose(layer.weights)
    sheet.given("output", Given("output weights V", typed), Given("output bias c", tuple(layer.bias)))
    sheet.convention("output.activation", layer.activation)
    return layer


def read_targets(sheet: Sheet, problem: Problem, width: int, activation: str) -> dict[int, Any]:
    """By time step. `width` and `activation` are those of what the targets are compared with."""
    rows, steps = problem.expected, len(problem.inputs)
    if rows is None:
        return {}
    if len(rows[0]) == 1 and len(rows) == width > 1:  # a flat list can then only be the last step's target
        rows = transpose(rows)
    compared = "the output" if problem.output else "the state"
    shaped(rows, None, width, "expected", f"{compared} has {counted(width, 'unit')}")
    if len(rows) > steps:
        cause = f"'expected' has {len(rows)} rows, but 'inputs' has only {counted(steps, 'step')}."
        raise ProblemError(cause, "Give at most one row for each step.", "expected")
    for i, row in enumerate(rows if activation == "softmax" else ()):
        if any(compare(y, ZERO) < 0 for y in row):
            raise ProblemError("A target of softmax is negative.", "Give probabilities: [0, 1, 0].", ("expected", i))
        sums_to_one(row, "After softmax the targets are probabilities, but these", ("expected", i))
    targets = dict(enumerate(rows, steps - len(rows) + 1))
    lines = [[t, x, targets.get(t)] for t, x in enumerate(problem.inputs, 1)]
    sheet.given("inputs", make_table(["t", "x", "target y"], lines))
    sheet.given("expected")
    return targets


def advance(sheet: Sheet, weights: Weights, activation: str, layer: Dense | None, x: Any, h_prev: Any) -> Moment:
    z = sheet.step(NET, x=x, h_prev=h_prev, **weights.named())
    h = sheet.step(activated(STATE, activation), z=z)
    if layer is None:
        return Moment(x, h_prev, z, h, z, h)
    is_linear = layer.activation == "linear"
    u = sheet.step(OUTPUT_NET.named_like(OUTPUT) if is_linear else OUTPUT_NET, V=layer.weights, h=h, c=layer.bias)
    o = u if is_linear else sheet.step(activated(OUTPUT, layer.activation).using(z="u"), u=u)
    return Moment(x, h_prev, z, h, u, o)


def total_loss(sheet: Sheet, network: Unrolled) -> Step:
    is_softmax, letter = network.last_activation == "softmax", "o" if network.layer else "h"
    sheet.convention("loss", "cross-entropy" if is_softmax else "half-sse")
    rule = (CROSS_ENTROPY if is_softmax else HALF_SSE).using(a=letter)
    with sheet.section("The loss", "Every step that has a target adds to the loss."):
        predicted: dict[int, Any] = {t: network.moments[t - 1].o for t in network.targets}
        losses = {t: sheet.step(rule, t=t, y=y, **{letter: predicted[t]}) for t, y in network.targets.items()}
        if len(losses) > 3:
            lines = [[t, predicted[t], network.targets[t], loss] for t, loss in losses.items()]
            sheet.table(["t", letter, "y", "loss"], lines)
        total = sheet.step(LOSS.but(minor=len(losses) == 1), L_t=losses.values())
        return total if len(losses) > 1 else next(iter(losses.values()))


def solve(sheet: Sheet, problem: Problem) -> None:
    units = recurrent.count_units(problem, problem)
    weights = recurrent.read_weights(problem, problem, units)
    h: Any = recurrent.start(sheet, problem, units, sums=4 if problem.expected else 2)
    for name, shown, value in (("wx", "W_x", problem.wx), ("wh", "W_h", problem.wh), ("bias", "b", weights.bias)):
        sheet.given(name, Given(shown, value))
    layer = read_output(sheet, problem, units)
    width, last_activation = (len(layer.bias), layer.activation) if layer else (units, problem.activation)
    targets = read_targets(sheet, problem, width, last_activation)
    forward = f"Find the state{' and the output' * bool(layer)} at each step"
    sheet.question(f"{forward}, the loss, and its gradients through time." if targets else f"{forward}.")
    moments = []
    for t, x in enumerate(problem.inputs, 1):
        with recurrent.time_step(sheet, t, "The same weights mix each input with the state that came before."):
            moments.append(advance(sheet.at(t=t), weights, problem.activation, layer, x, h))
        h = moments[-1].h
    history = [[m.o, m.h] if layer else [m.h] for m in moments]
    why = "The state is all that the network remembers of earlier inputs."
    recurrent.show_history(sheet, why, ["o", "h"] if layer else ["h"], history)
    if not targets:
        sheet.answer(*(step for m in moments for step in (m.h, m.o)))
        return
    network = Unrolled(weights, problem.activation, layer, moments, targets)
    sheet.answer(h, total_loss(sheet, network))
    if "step" in (problem.activation, last_activation):
        sheet.note("The step function's derivative is 0 wherever it has one, so no gradient can pass back through it.")
    else:
        through_time(sheet, network, turned=problem.weight_rows == "from")
