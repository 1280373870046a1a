"""What recurrent networks share: a sequence, a state, and sums over the input and the state before."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isfinite
from random import Random
from typing import Any

from mlstep.engine import ZERO, Given, Rule, Sheet, Slip, Step, make_table
from mlstep.engine.figures import Curve, Plot, floats
from mlstep.engine.values import transpose
from mlstep.errors import KeyPath, counted
from mlstep.problem import BaseProblem, Keys, ProblemError, key, setting
from mlstep.problem.types import Matrix, Number, Rows, Vector, shaped
from mlstep.solvers.shared.activations import WeightRows, activated
from mlstep.solvers.shared.stories import tenths

MOST_UNITS_DRAWN = 6
MOST_NUMBERS_IN_A_ROW = 8


class GateKeys(Keys):
    wx: Matrix = key(..., "Weights on the input: a row for each unit.")
    wh: Matrix = key(..., "Weights on the state before: a row for each unit.")
    bias: Vector | None = key(None, "One for each unit; zeros by default.")


class SequenceProblem(BaseProblem):
    inputs: Rows[Number] = key(..., "A row for each time step.")
    h0: Vector | None = key(None, "The state before the first step; zeros by default.")
    weight_rows: WeightRows = setting("to", "Whether a row of weights goes to one unit, or comes from one.")


NET = Rule(
    "z[{t}]",
    "z({t})",
    "W_x @ x + W_h @ h_prev + b",
    "Net input at step {t}",
    idea="Weight this step's input and the state before, add the two, and include the bias.",
    slips=[
        Slip("state-left-out", "W_x @ x + b", "You left out the state before. Add W_h times it."),
        Slip("bias-left-out", "W_x @ x + W_h @ h_prev", "You left out the bias. Add it."),
        Slip("wh-transposed", "W_x @ x + W_h' @ h_prev + b", "You read W_h the wrong way round: see 'weight_rows'."),
    ],
)
STATE = Rule("h[{t}]", "h({t})", None, "Hidden state at step {t}")


@dataclass(frozen=True)
class Weights:
    """Each matrix has a row for each receiving unit."""

    wx: Any
    wh: Any
    bias: Any

    def named(self) -> dict[str, Any]:
        return {"W_x": self.wx, "W_h": self.wh, "b": self.bias}


@dataclass(frozen=True)
class Gate:
    """A gate or a candidate: `name` is its key, and `letter` its symbol."""

    name: str
    letter: str
    weights: Weights
    first: bool  # later gates do not spell out the sigmoid again

    def work(self, sheet: Sheet, x: Any, h: Any, net: Rule = NET, **more: Any) -> Step:
        words = self.name.replace("_", " ")
        naming = Rule(f"{self.name}[{{t}}]", f"{self.letter}({{t}})", None, f"{words.capitalize()} at step {{t}}")
        net = net.but(
            id=f"{self.name}_net[{{t}}]",
            symbol=f"net_{self.letter}({{t}})",
            title=f"Net input of the {words} at step {{t}}",
        )
        total = sheet.step(net, x=x, h_prev=h, **self.weights.named(), **more)
        if self.name == "candidate":
            return sheet.step(activated(naming, "tanh").using(z="net"), net=total)
        idea = "A gate is the sigmoid of its net input, 1 / (1 + exp(-net)): a share between 0 and 1."
        rule = activated(naming, "sigmoid").using(z="net").but(formula="sigmoid(net)", idea=idea)
        return sheet.step(rule.but(where="σ(net) = 1 / (1 + exp(-net))" * self.first), net=total)


def entry_by_entry(rule: Rule, units: int, what: str = "products are") -> Rule:
    """Two vectors with a dot between them would be read as a dot product."""
    return rule.but(where=f"{what} taken entry by entry") if units > 1 else rule


def per_unit(given: Sequence[Any] | None, units: int, at: KeyPath) -> tuple[Any, ...]:
    """A state or a bias. One number stands for every unit."""
    given = tuple(given or (ZERO,))
    if len(given) not in (1, units):
        cause = f"'{at[-1]}' has {len(given)} entries, but the weights are for {counted(units, 'unit')}."
        raise ProblemError(cause, "Give one for each unit.", at)
    return given * (units // len(given))


def count_units(problem: SequenceProblem, keys: GateKeys) -> int:
    """A square wh settles it; any other is at fault, and wx says what it should have been."""
    if len(keys.wh) == len(keys.wh[0]):
        return len(keys.wh)
    return len(keys.wx) if problem.weight_rows == "to" else len(keys.wx[0])


def read_weights(problem: SequenceProblem, keys: GateKeys, units: int, at: KeyPath = ()) -> Weights:
    width, turned = len(problem.inputs[0]), problem.weight_rows == "from"
    has_units = f"the state has {counted(units, 'unit')}"
    wanted = (width, units) if turned else (units, width)
    wh = shaped(keys.wh, units, units, (*at, "wh"), has_units)
    wx = shaped(keys.wx, *wanted, (*at, "wx"), f"{has_units} and each step has {counted(width, 'input')}")
    bias = per_unit(keys.bias, units, (*at, "bias"))
    return Weights(transpose(wx), transpose(wh), bias) if turned else Weights(wx, wh, bias)


def start(sheet: Sheet, problem: SequenceProblem, units: int, sums: int) -> tuple[Any, ...]:
    """State the sequence and return h0. `sums` is how many weighted sums a time step takes."""
    steps, width = len(problem.inputs), len(problem.inputs[0])
    cure = "Use a shorter sequence or fewer units."
    sheet.foresee(steps * sums * 3, "inputs", cure, entries=steps * sums * units * (width + units))
    h0 = per_unit(problem.h0, units, ("h0",))
    sheet.given("inputs", make_table(["t", "x"], enumerate(problem.inputs, 1)))
    sheet.given("h0", Given("h(0)", h0))
    return h0


def read_gates(sheet: Sheet, problem: SequenceProblem, units: int, letters: Mapping[str, str]) -> list[Gate]:
    """`letters` maps each gate's key to its symbol."""
    gates, lines = list[Gate](), []
    for name, letter in letters.items():
        keys, title = getattr(problem, name), f"{name.replace('_', ' ')} {letter}"
        weights = read_weights(problem, keys, units, (name,))
        gates.append(Gate(name, letter, weights, first=not gates))
        lines.append([title, weights.wx[0], weights.wh[0][0], weights.bias[0]])
        typed = {"W_x": keys.wx, "W_h": keys.wh, "b": weights.bias} if units > 1 else {}
        sheet.given(name, *(Given(f"{title}: {part}", value) for part, value in typed.items()))
    if units == 1:  # a line for each gate says it all
        sheet.given(gates[0].name, make_table(["", "W_x", "W_h", "b"], lines))
    return gates


def time_step(sheet: Sheet, t: int, why: str) -> Any:
    return sheet.section(f"Step {t}", why, repeated=True)


def show_history(sheet: Sheet, why: str, header: Sequence[str], history: Sequence[Sequence[Step]]) -> None:
    """A row for each time step, ending with its state. Of a wide network only the state is shown."""
    if len(history) <= 2:
        sheet.note(why)
        return
    states = [row[-1] for row in history]
    first = 0 if len(header) * len(states[0].value) <= MOST_NUMBERS_IN_A_ROW else -1
    with sheet.section("Over time", why):
        sheet.table(["t", *header[first:]], [[t, *row[first:]] for t, row in enumerate(history, 1)], worked=True)
        plot_states(sheet, states)


def plot_states(sheet: Sheet, states: Sequence[Step]) -> None:
    units = range(min(len(states[0].value), MOST_UNITS_DRAWN))
    sheet.plot(lambda: over_time("The hidden state", "h", {f"unit {i + 1}": [h[i] for h in states] for i in units}))


def over_time(caption: str, y: str, series: Mapping[str, Sequence[Any]]) -> Plot:
    curves = [
        Curve(label, [(float(t), value) for t, value in enumerate(floats(values), 1) if isfinite(value)])
        for label, values in series.items()
    ]
    return Plot(caption, "t", y, curves)


def random_sequence(rng: Random, steps: int, width: int, units: int) -> dict[str, Any]:
    """A title, inputs, and a first state that is not zero, so that wh matters from the start."""
    subject = rng.choice(["Daily changes in a river's level", "A share's moves", "A runner's changes of pace"])
    inputs = [[rng.choice([-2, -1, 1, 2]) for _ in range(width)] for _ in range(steps)]
    return {"title": subject, "inputs": inputs, "h0": [tenths(rng) for _ in range(units)]}


def random_gate(rng: Random, width: int, units: int) -> dict[str, Any]:
    return {
        "wx": [[tenths(rng, -6, 6) for _ in range(width)] for _ in range(units)],
        "wh": [[tenths(rng) for _ in range(units)] for _ in range(units)],
        "bias": [tenths(rng, -4, 4) for _ in range(units)],
    }
