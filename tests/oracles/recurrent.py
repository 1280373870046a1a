"""What the oracles of rnn, gru and lstm share: weights as NumPy arrays, and random ones."""

import numpy as np

from tests.helpers import as_floats


def numbers(rng, *shape):
    # Three places keep every net input clear of ReLU's corner, where finite differences fail.
    return [numbers(rng, *shape[1:]) for _ in range(shape[0])] if shape else rng.randint(-900, 900) / 1000


def random_weights(rng, units, width, weight_rows):
    shape = (units, width) if weight_rows == "to" else (width, units)
    keys = {"wx": numbers(rng, *shape), "wh": numbers(rng, units, units)}
    return keys | ({"bias": numbers(rng, rng.choice([1, units]))} if rng.random() < 0.8 else {})


def random_sequence(rng, states=("h0",)):
    """The keys, and the arguments that `random_weights` needs to match them."""
    units, width, weight_rows = rng.randint(1, 3), rng.randint(1, 3), rng.choice(["to", "from"])
    keys = {"inputs": numbers(rng, rng.randint(1, 5), width), "weight_rows": weight_rows}
    return keys | {name: numbers(rng, units) for name in states if rng.random() < 0.7}, (units, width, weight_rows)


def vector(given, units):
    return np.zeros(units) + as_floats(0 if given is None else given)


def times(problem, matrix, x):
    return as_floats(matrix) @ x if problem.weight_rows == "to" else x @ as_floats(matrix)


def net(problem, gate, x, h):
    return times(problem, gate.wx, x) + times(problem, gate.wh, h) + vector(gate.bias, len(h))
