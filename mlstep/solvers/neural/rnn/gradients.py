"""Backpropagation through time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from mlstep.engine import ONE, Rule, Sheet, Slip, Step, compare
from mlstep.engine.numbers import add
from mlstep.solvers.neural.recurrent import Weights, over_time
from mlstep.solvers.shared.activations import DERIVATIVE, Dense


@dataclass(frozen=True)
class Moment:
    """One time step. Without an output layer, u and o are z and h."""

    x: Any
    h_prev: Any
    z: Step
    h: Step
    u: Step
    o: Step


@dataclass(frozen=True)
class Unrolled:
    weights: Weights
    activation: str
    layer: Dense | None
    moments: Sequence[Moment]
    targets: Mapping[int, Any]  # by time step

    @property
    def last_activation(self) -> str:
        return self.layer.activation if self.layer else self.activation


NO_DERIVATIVE = "You left out the derivative of the activation function. Multiply by it."
SIGN = "You took the prediction from the target. The gradient is prediction minus target."
OUTPUT_DELTA = Rule(
    "output_gradient[{t}]",
    "dL/du({t})",
    None,
    "Gradient at the output's net input u at step {t}",
    idea="Output minus target, times the activation's derivative; after softmax that derivative cancels.",
)
STATE_GRADIENT = Rule(
    "state_gradient[{t}]",
    "dL/dh({t})",
    None,
    "Gradient dL/dh at step {t}",
    idea="A state reaches the loss through its own step's target, if any, and through the next step, if any.",
)
NET_GRADIENT = Rule(
    "net_gradient[{t}]",
    "dL/dz({t})",
    None,
    "Gradient dL/dz at step {t}",
    idea="Multiply dL/dh by the derivative of the activation at this step.",
    where="dh is dL/dh; products are taken entry by entry",
)
SIZE = Rule("size[{t}]", "size({t})", "norm(dh)", "Size of dL/dh at step {t}", minor=True)
GROWTH = Rule("growth[{t}]", "factor({t})", "size / size_next", "Factor on dL/dh in going back to step {t}", minor=True)
LAST_STEP_ONLY = "You used only the last step. The weights are shared, so add every step's part."
BIAS_GRADIENT = Rule(
    "gradient[bias]",
    "dL/db",
    "sum_rows(dz)",
    "Gradient of the bias",
    idea="Add dL/dz over all the steps.",
    slips=[Slip("last-step-only", "dz_last", LAST_STEP_ONLY)],
)
OUTPUT_BIAS_GRADIENT = Rule(
    "gradient[output_bias]",
    "dL/dc",
    "sum_rows(du)",
    "Gradient of the output bias",
    idea="Add dL/du over the steps that have a target.",
)
_FROM_NEXT = "W_h' @ dz_next"


def output_delta_rule(activation: str, y: Sequence[Any]) -> Rule:
    if activation == "softmax" and compare(add(*y), ONE):  # rounded targets, for which the short form is not exact
        return OUTPUT_DELTA.but(formula="o * sum(y) - y")
    if activation in ("linear", "softmax"):
        return OUTPUT_DELTA.but(formula="o - y", slips=[Slip("sign", "y - o", SIGN)])
    slope = DERIVATIVE[activation]
    slips = [Slip("sign", f"(y - o) * {slope}", SIGN), Slip("derivative-left-out", "o - y", NO_DERIVATIVE)]
    return OUTPUT_DELTA.but(formula=f"(o - y) * {slope}", slips=slips).using(a="o", z="u")


def state_rule(network: Unrolled, has_target: bool, has_next: bool) -> Rule:
    own = "V' @ du" if network.layer else "-y / h" if network.activation == "softmax" else "h - y"
    terms, slips = [own] * has_target, []
    letters = ["du is dL/du"] * (has_target and bool(network.layer)) + ["dz_next is the next step's dL/dz"] * has_next
    if has_target and has_next:
        slips.append(Slip("future-left-out", own, "You left out what comes back from the next step. Add W_h'·dL/dz."))
    if has_next:
        untransposed = " + ".join([*terms, "W_h @ dz_next"])
        slips.append(Slip("not-transposed", untransposed, "You used W_h as on the way forward. Transpose it."))
    elif own == "h - y":
        slips.append(Slip("sign", "y - h", SIGN))
    formula = " + ".join(terms + [_FROM_NEXT] * has_next)
    return STATE_GRADIENT.but(formula=formula, slips=slips, where="; ".join(letters))


def net_rule(activation: str) -> Rule:
    if activation == "linear":
        return NET_GRADIENT.but(formula="dh")
    formula = "h * (dh - sum(dh * h))" if activation == "softmax" else f"dh * {DERIVATIVE[activation]}"
    return NET_GRADIENT.but(formula=formula, slips=[Slip("derivative-left-out", "dh", NO_DERIVATIVE)]).using(a="h")


def weights_rule(name: str, symbol: str, delta: str, source: str, meaning: str, turned: bool) -> Rule:
    """The gradient of the matrix that takes `source`, laid out as that matrix was typed."""

    def product(source: str) -> str:
        return f"{source}' @ {delta}" if turned else f"{delta}' @ {source}"

    last = ", ".join([f"{delta}_last", f"{source}_last"][:: -1 if turned else 1])
    slips = [Slip("last-step-only", f"outer({last})", LAST_STEP_ONLY)] if delta == "dz" else []
    if source == "h_prev":
        slips.append(Slip("new-state", product("h"), "You used each step's own state. W_h takes the state before."))
    return Rule(
        f"gradient[{name}]",
        f"dL/d{symbol}",
        product(source),
        f"Gradient of {symbol}",
        idea=f"At each step multiply dL/{delta} by {meaning}, and add over the steps.",
        where=f"{delta} and {source} have a row for each step, so the product adds over time",
        slips=slips,
    )


def show_sizes(sheet: Sheet, dh: Sequence[Step], targets: int) -> None:
    with sheet.section("Shrinking or growing?", "Each step back multiplies by W_h and by the activation's derivative."):
        sizes = [sheet.step(SIZE, t=t, dh=gradient) for t, gradient in enumerate(dh, 1)]
        factors = [
            sheet.step(GROWTH, t=t, size=size, size_next=after) if after.value != 0 else None
            for t, (size, after) in enumerate(pairwise(sizes), 1)
        ]
        lines = list(zip(range(1, len(dh) + 1), dh, sizes, [*factors, None], strict=True))
        sheet.table(["t", "dL/dh", "its size", "size / next step's"], reversed(lines), worked=True)
        trend = {compare(size, after) for size, after in pairwise(sizes)}
        if targets > 1:
            sheet.note("Each step with a target adds a gradient of its own, so the factors are not due to W_h alone.")
        elif trend == {-1}:
            sheet.note("It shrinks at every step back. Kept up over many steps, that is a vanishing gradient.")
        elif trend == {1}:
            sheet.note("It grows at every step back. Kept up over many steps, that can be an exploding gradient.")
        sheet.plot(lambda: over_time("The gradient that reaches each step", "size of dL/dh", {"": sizes}))


def through_time(sheet: Sheet, network: Unrolled, turned: bool) -> None:
    layer, moments = network.layer, network.moments
    du: dict[int, Step] = {}
    dh: list[Step] = []
    dz: list[Step] = []
    for t in range(len(moments), 0, -1):
        at, now, y = sheet.at(t=t), moments[t - 1], network.targets.get(t)
        why = "The gradient flows back from the last step, the way that the state came."
        with sheet.section(f"Back through step {t}", why, repeated=True):
            inputs: dict[str, Any] = {"W_h": network.weights.wh, "dz_next": dz[0]} if dz else {}
            if y is not None and layer:
                du[t] = at.step(output_delta_rule(layer.activation, y), o=now.o, u=now.u, y=y)
                inputs |= {"V": layer.weights, "du": du[t]}
            elif y is not None:
                inputs |= {"h": now.h, "y": y}
            dh.insert(0, at.step(state_rule(network, y is not None, bool(dz)), **inputs))
            dz.insert(0, at.step(net_rule(network.activation), dh=dh[0], h=now.h, z=now.z))
    if len(moments) > 1:
        show_sizes(sheet, dh, len(network.targets))
    with sheet.section("Gradients of the weights", "Every step uses the same weights, so their gradients add up."):
        x, h_prev, h = ([getattr(m, name) for m in moments] for name in ("x", "h_prev", "h"))
        deltas: dict[str, Any] = {"dz": dz, "dz_last": dz[-1]}
        wx = weights_rule("wx", "W_x", "dz", "x", "that step's input", turned)
        wh = weights_rule("wh", "W_h", "dz", "h_prev", "the state before that step", turned)
        sheet.answer(
            sheet.step(wx, x=x, x_last=x[-1], **deltas),
            sheet.step(wh, h_prev=h_prev, h_prev_last=h_prev[-1], h=h, **deltas),
            sheet.step(BIAS_GRADIENT, **deltas),
        )
        if layer:
            steps = sorted(du)
            rule = weights_rule("output_weights", "V", "du", "h", "that step's state", turned)
            rows = [du[t] for t in steps]
            sheet.answer(sheet.step(rule, du=rows, h=[h[t - 1] for t in steps]))
            sheet.answer(sheet.step(OUTPUT_BIAS_GRADIENT, du=rows))
