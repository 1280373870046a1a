"""One example's way forward through the network, and its deltas' way back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mlstep.engine import Rule, Sheet, Slip, Step
from mlstep.solvers.neural.backprop.keys import Problem
from mlstep.solvers.shared.activations import DERIVATIVE, Dense, activated

_MOST_WRITTEN_OUT = 6

# In a title, `when` names the row and the update, if there are several.
_AT = "{t},{layer},{unit}"
Z = Rule(
    f"z[{_AT}]",
    "z({layer},{unit})",
    "b + sum(w * x)",
    "z of unit {unit} in layer {layer}{when}",
    idea="Multiply each input by its weight, add them, and include the bias.",
    slips=[Slip("bias-left-out", "sum(w * x)", "You left out the bias.")],
)
Z_FORMULAS = {"1": Z, "-1": Z.but(formula="sum(w * x) - b"), "none": Z.but(formula="sum(w * x)", slips=())}
A = Rule(f"a[{_AT}]", "a({layer},{unit})", None, "Activation of unit {unit} in layer {layer}{when}")
SOFTMAX = activated(A, "softmax").but(formula="exp(z) / sum(exp(z_all))", where="z_all holds every z of the layer")
DELTA = Rule(f"delta[{_AT}]", "δ({layer},{unit})", None, "Delta of unit {unit} in layer {layer}{when}")
NO_DERIVATIVE = "You left out the derivative of the activation function."
NEW_WEIGHTS = Slip(
    "updated-weights", None, "You used the updated weights. Hidden deltas use those from before the update."
)


@dataclass(frozen=True)
class Pass:
    inputs: list[Sequence[Any]]  # what each layer receives; the last entry is the network's output
    z: list[list[Step]]
    written_out: bool

    @property
    def output(self) -> Sequence[Step]:
        return self.inputs[-1]


def forward(sheet: Sheet, problem: Problem, layers: Sequence[Dense], x: Sequence[Any], written_out: bool) -> Pass:
    """If `written_out`, each unit of a small network gets its own lines. Otherwise they are a table."""
    done = Pass([x], [], written_out)
    for number, layer in enumerate(layers, 1):
        units = [sheet.at(layer=number, unit=unit) for unit in range(1, len(layer.weights) + 1)]
        rule = Z_FORMULAS[problem.bias_input]
        z = [
            at.step(rule, w=w, b=b, x=done.inputs[-1])
            for at, w, b in zip(units, layer.weights, layer.bias, strict=True)
        ]
        rule = SOFTMAX if layer.activation == "softmax" else activated(A, layer.activation)
        done.z.append(z)
        done.inputs.append([at.step(rule, z=own, z_all=z) for at, own in zip(units, z, strict=True)])
    lines = [
        [number, unit, z, a]
        for number, (zs, activations) in enumerate(zip(done.z, done.inputs[1:], strict=True), 1)
        for unit, (z, a) in enumerate(zip(zs, activations, strict=True), 1)
    ]
    if not (written_out and len(lines) <= _MOST_WRITTEN_OUT):
        sheet.table(["layer", "unit", "z", "a"], lines)
    return done


def _through(activation: str, error: str, all_errors: str = "") -> str:
    """The error at a unit's activation, carried back to its z."""
    if activation == "softmax":  # every activation of the layer depends on this z
        return f"a * ({error} - sum({all_errors} * a_all))"
    return error if activation == "linear" else f"{error} * {DERIVATIVE[activation]}"


def output_rule(problem: Problem, activation: str) -> Rule:
    error, flipped = ("(y - a)", "(a - y)")[:: 1 if problem.delta_sign == "target-minus-output" else -1]
    factor = {"sse": "2 * ", "mse": "2 / n * "}.get(problem.loss, "")

    def formula(error: str) -> str:
        all_errors = error.replace("a", "a_all").replace("y", "y_all")
        return error if problem.loss == "cross-entropy" else factor + _through(activation, error, all_errors)

    slips = [Slip("sign", formula(flipped), "Your sign is the other way round: see 'delta_sign' in the conventions.")]
    if problem.loss != "cross-entropy" and activation != "linear":
        slips.append(Slip("derivative-left-out", factor + error, NO_DERIVATIVE))
    idea = "The output's error, times how fast the activation changes with z."
    if problem.loss == "cross-entropy":
        idea = "With cross-entropy the activation's derivative cancels, and only the error is left."
    return DELTA.but(formula=formula(error), idea=idea, slips=slips)


def hidden_rule(activation: str, units_above: int) -> Rule:
    slips = []
    if activation != "linear":
        slips.append(Slip("derivative-left-out", "sum(w * delta)", NO_DERIVATIVE))
    if units_above > 1 and activation != "softmax":
        message = "You used only one unit of the next layer. Add w times delta over all of them."
        slips.append(Slip("no-sum", _through(activation, "w_1 * delta_1"), message))
    idea = "Gather the next layer's deltas through the weights that leave this unit, then multiply by the derivative."
    if activation in ("linear", "softmax"):
        formula = _through(activation, "sum(w * delta)", "(delta @ W)")
    else:  # with the derivative last, the sum would seem to cover it
        formula = f"{DERIVATIVE[activation]} * sum(w * delta)"
    return DELTA.but(formula=formula, idea=idea, slips=slips, where="the sum is over the units of the next layer")


def backward(
    sheet: Sheet, problem: Problem, layers: Sequence[Dense], done: Pass, y: Sequence[Any], n: int
) -> list[list[Step]]:
    """Each layer's deltas. `n` is how many squared errors the mean squared error averages."""
    deltas: list[list[Step]] = []
    for number in range(len(layers), 0, -1):
        a_all, found = done.inputs[number], []
        for unit, (z, a) in enumerate(zip(done.z[number - 1], a_all, strict=True)):
            at, own = sheet.at(layer=number, unit=unit + 1), {"a": a, "z": z, "a_all": a_all}
            if not deltas:
                found.append(at.step(output_rule(problem, layers[-1].activation), y=y[unit], y_all=y, n=n, **own))
                continue
            above = layers[number].weights
            w = [row[unit] for row in above]
            if problem.rate and sheet.slipped(NEW_WEIGHTS):
                w = [
                    _after_update(at, problem, i, old, delta, a)
                    for i, (old, delta) in enumerate(zip(w, deltas[0], strict=True))
                ]
            rule = hidden_rule(layers[number - 1].activation, len(w))
            found.append(at.step(rule, w=w, W=above, delta=deltas[0], w_1=w[0], delta_1=deltas[0][0], **own))
        deltas.insert(0, found)
    lines = [
        [number, unit, delta]
        for number in range(len(layers), 0, -1)
        for unit, delta in enumerate(deltas[number - 1], 1)
    ]
    if not (done.written_out and len(lines) <= _MOST_WRITTEN_OUT):
        sheet.table(["layer", "unit", "δ"], lines)
    return deltas


def _after_update(sheet: Sheet, problem: Problem, i: int, w: Any, delta: Step, a: Step) -> Step:
    formula = "w + eta * delta * a" if problem.delta_sign == "target-minus-output" else "w - eta * delta * a"
    rule = Rule(f"too_soon[{_AT},{{i}}]", "w", formula, "A weight updated too soon", minor=True)
    return sheet.step(rule, i=i, w=w, eta=problem.rate, delta=delta, a=a)
