"""One encoder block: attention, then a feed-forward network, each added to its input and normalised."""

from collections.abc import Sequence
from typing import Any

from mlstep.engine import ZERO, Given, Rule, Sheet, Slip, Step, compare
from mlstep.errors import counted, listing
from mlstep.problem import ProblemError
from mlstep.problem.types import shaped
from mlstep.solvers.neural.attention import by_token, self_attention, show_matrices, show_tokens, token_names, width
from mlstep.solvers.neural.transformer.keys import Problem
from mlstep.solvers.neural.transformer.positions import CODE, position_code
from mlstep.solvers.shared import scaling
from mlstep.solvers.shared.activations import Dense, activated, dense_layer

X = Rule(
    "x",
    "X",
    "inputs + P",
    "Tokens with their positions added",
    idea="Add each position's code to the token there, entry by entry.",
    slips=[Slip("code-left-out", "inputs", "You left out the position code. Add it to the inputs.")],
)
ATTENDED = Rule("output", "M", None, "Output of self-attention")
RESIDUAL = Rule(
    "residual[{norm}]",
    "R",
    "given + made",
    "Residual sum before norm {norm}",
    idea="Add what went into this part of the block to what came out of it.",
    slips=[Slip("residual-left-out", "made", "You left out the residual connection. Add this part's input back.")],
)
_AT = "[{norm},{token}]"
MEAN = scaling.MEAN.but(id=f"mean{_AT}", symbol="μ({token})", title="Mean of {token} in norm {norm}")
VARIANCE = scaling.dividing(scaling.VARIANCE, "population").but(
    id=f"variance{_AT}",
    symbol="var({token})",
    title="Variance of {token} in norm {norm}",
    slips=[Slip("sample-variance", "sum((x - mu)^2) / (n - 1)", "You divided by n - 1. Layer norm divides by {n}.")],
)
DEVIATION = scaling.DEVIATION.but(
    id=f"sd{_AT}", symbol="σ({token})", title="Standard deviation of {token} in norm {norm}"
)
NORMED = Rule(
    "normed",
    "Y",
    "(R - mu) / sigma",
    "Tokens after the first norm",
    idea="In each row, subtract that row's mean and divide by its standard deviation.",
    slips=[Slip("mean-kept", "R / sigma", "You only divided. Subtract the row's mean first.")],
)
OUTPUT = NORMED.but(id="output", symbol="output", title="Output of the block")
Z = Rule(
    "z[{layer}]",
    "Z",
    "H @ W' + b",
    "Weighted sums of feed-forward layer {layer}",
    idea="For each token and each unit, multiply the token's row by the unit's weights, and add its bias.",
    where="W has a row for each unit, and b holds their biases",
    slips=[Slip("bias-left-out", "H @ W'", "You left out the biases. Add them to every token's row.")],
)
H = Rule("a[{layer}]", "H", None, "Activations of feed-forward layer {layer}")


def read_feed_forward(sheet: Sheet, problem: Problem, d: int) -> list[Dense]:
    typed, layers, inputs = problem.feed_forward or (), [], d
    for i, keys in enumerate(typed):
        default = "linear" if i == len(typed) - 1 else "relu"
        layers.append(dense_layer(keys, inputs, ("feed_forward", i), default, problem.weight_rows))
        inputs = len(layers[-1].weights)
    if inputs != d:
        cause = f"The last feed-forward layer has {counted(inputs, 'unit')}, but a token's width is {d}."
        raise ProblemError(cause, f"Give it {d}, so that it can be added back.", ("feed_forward", len(typed) - 1))
    if layers:
        givens = [given for n, layer in enumerate(layers, 1) for given in layer.givens(f"layer {n}")]
        sheet.given("feed_forward", *givens, Given("activations", tuple(layer.activation for layer in layers)))
    return layers


def add_and_norm(sheet: Sheet, naming: Rule, parts: dict[str, Any], tokens: Sequence[str], epsilon: Any) -> Step:
    """`parts` holds a sublayer's input and then its output, by their letters."""
    given, made = parts
    d = width(parts[given])
    total = sheet.step(RESIDUAL.using(given=given, made=made), axes=by_token(tokens, d), **parts)
    root = DEVIATION.using(variance="(variance + epsilon)") if epsilon else DEVIATION
    lines: list[list[Any]] = []
    for token, row in zip(tokens, total, strict=True):
        mean = sheet.step(MEAN, token=token, x=row, n=d)
        variance = sheet.step(VARIANCE, token=token, x=row, mu=mean, n=d)
        lines.append([token, mean, variance, sheet.step(root, token=token, variance=variance, epsilon=epsilon)])
    sheet.table(["token", "mean μ", "variance", "σ"], lines)
    if flat := [line[0] for line in lines if compare(line[3], ZERO) == 0]:
        sheet.note(f"The entries of {listing(flat)} are all equal, so there is no spread to divide by: they become 0.")
        naming = naming.but(formula=f"if(sigma > 0, {naming.formula}, 0)", slips=())
    mu, sigma = ([[line[column]] * d for line in lines] for column in (1, 3))
    return sheet.step(naming, R=total, mu=mu, sigma=sigma, axes=by_token(tokens, d))


def feed_forward(sheet: Sheet, layers: Sequence[Dense], y: Step, tokens: Sequence[str]) -> tuple[str, Step]:
    """The network's output, and its letter."""
    name, h = "Y", y
    for n, layer in enumerate(layers, 1):
        axes = by_token(tokens, len(layer.weights))
        rule, inputs = Z.using(H=name).but(symbol=f"Z_{n}"), {name: h}
        name, h = rule.symbol, sheet.step(rule, layer=n, W=layer.weights, b=layer.bias, axes=axes, **inputs)
        if layer.activation != "linear":
            rule, inputs = activated(H.but(symbol=f"H_{n}"), layer.activation).using(z=name), {name: h}
            name, h = rule.symbol, sheet.step(rule, layer=n, axes=axes, **inputs)
    return name, h


def with_positions(sheet: Sheet, problem: Problem, inputs: Any, tokens: Sequence[str]) -> Any:
    n, d = len(inputs), width(inputs)
    if problem.dimensions not in (None, d):
        cause = f"'dimensions' is {problem.dimensions}, but a row of 'inputs' has {counted(d, 'entry', 'entries')}."
        raise ProblemError(cause, "Leave 'dimensions' out.", "dimensions")
    sheet.given("inputs", Given("X" if problem.positions == "none" else "inputs", inputs))
    if problem.positions == "none":
        return inputs
    positions = int(problem.positions or n)
    if positions < n:
        raise ProblemError(f"'positions' is {positions}, but there are {n} tokens.", "Leave it out.", "positions")
    code = position_code(sheet, CODE, positions, d, problem.base)
    with sheet.section("Add the positions", "The same word now differs from one place to another."):
        return sheet.step(X, inputs=inputs, P=code[:n], axes=by_token(tokens, d))


def encode(sheet: Sheet, problem: Problem, inputs: Any) -> Step:
    d, tokens = width(inputs), token_names(problem, len(inputs))
    why = "the output of attention is added to the tokens"
    if problem.wo:
        shaped(problem.wo, width(problem.wv) if problem.wv else d, d, "wo", why)
    elif problem.wv:
        shaped(problem.wv, d, d, "wv", why)
    show_tokens(sheet, problem)
    x = with_positions(sheet, problem, inputs, tokens)
    show_matrices(sheet, problem)
    layers = read_feed_forward(sheet, problem, d)
    with sheet.section("Self-attention", "Each token gathers what it needs from the others."):
        attended = self_attention(sheet.within("attention"), problem, x, tokens, ATTENDED)
    why = "The input is added back, and each token is scaled to mean 0 and variance 1."
    with sheet.section("Add and norm", why):
        y = add_and_norm(
            sheet.at(norm=1), NORMED if layers else OUTPUT, {"X": x, "M": attended}, tokens, problem.epsilon
        )
        if not layers:
            sheet.note("There is no 'feed_forward', so the block ends here.")
            return y
    with sheet.section("Feed-forward", "The same small network works on each token by itself."):
        name, made = feed_forward(sheet, layers, y, tokens)
    with sheet.section("Add and norm again", "The network's input is added back, and each token is scaled again."):
        return add_and_norm(sheet.at(norm=2), OUTPUT, {"Y": y, name: made}, tokens, problem.epsilon)


def solve(sheet: Sheet, problem: Problem) -> None:
    if problem.inputs:
        sheet.question("Pass the tokens through one encoder block.")
        sheet.answer(encode(sheet, problem, problem.inputs))
        return
    positions, d = problem.positions, problem.dimensions
    if not isinstance(positions, int) or d is None:
        cure = "Give numbers for 'positions' and 'dimensions', or 'inputs' for an encoder block."
        raise ProblemError("There is nothing to encode.", cure, "positions")
    sheet.question(f"Find the code of {counted(positions, 'position')}, from 0, in {counted(d, 'dimension')}.")
    sheet.answer(position_code(sheet, CODE.but(id="output"), positions, d, problem.base))
