"""An encoder block in NumPy."""

from itertools import pairwise

import numpy as np
from scipy.special import softmax

from tests.helpers import as_floats
from tests.oracles.attention import random_matrix, random_options, self_attend
from tests.oracles.conv import ACTIVATIONS

SEEDS = 20
FUNCTIONS = ACTIVATIONS | {"softmax": lambda z: softmax(z, axis=1)}


def random_problem(rng):
    base = rng.choice([10, 100, 10000])
    if rng.random() < 0.25:
        return {"positions": rng.randint(1, 5), "dimensions": rng.randint(1, 7), "base": base}
    n, (d, heads) = rng.randint(1, 3), rng.choice([(3, 1), (3, 3), (4, 1), (4, 2)])
    keys = {"inputs": random_matrix(rng, n, d), "epsilon": rng.choice([0, 0.001, 0.5]), **random_options(rng, heads)}
    keys |= rng.choice([{"positions": "none"}, {"base": base}, {"positions": n + 1, "dimensions": d}])
    keys |= {name: random_matrix(rng, d, d) for name in ("wq", "wk", "wv", "wo") if rng.random() < 0.4}
    sizes, rows = rng.choice([(), (d, d), (d, 2, d), (d, 2, 3, d)]), rng.choice(["to", "from"])
    layers = []
    for inputs, units in pairwise(sizes):
        shape = (units, inputs) if rows == "to" else (inputs, units)
        layer = {"weights": random_matrix(rng, *shape), "bias": random_matrix(rng, 1, units)[0]}
        layers.append(layer | rng.choice([{}, {"activation": rng.choice(["tanh", "sigmoid", "softmax", "relu"])}]))
    return keys | ({"feed_forward": layers, "weight_rows": rows} if layers else {})


def _code(positions, d, base):
    angles = np.arange(positions)[:, None] * np.exp(-np.log(float(base)) * np.arange(0, d, 2) / d)
    return np.stack([np.sin(angles), np.cos(angles)], axis=2).reshape(positions, -1)[:, :d]


def _norm(x, epsilon):
    return (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + float(epsilon))


def expect(problem):
    if not problem.inputs:
        return {"output": _code(problem.positions, problem.dimensions, problem.base)}
    x = as_floats(problem.inputs)
    if problem.positions != "none":
        x = x + _code(*x.shape, problem.base)
    inner = self_attend(problem, x)
    expected = {f"attention/{id_}": value for id_, value in inner.items()}
    h = y = _norm(x + inner["output"], problem.epsilon)
    if not problem.feed_forward:
        return expected | {"output": y}
    for layer in problem.feed_forward:
        w = as_floats(layer.weights)
        z = h @ (w.T if problem.weight_rows == "to" else w) + as_floats(layer.bias or 0)
        h = FUNCTIONS[layer.activation or ("linear" if layer is problem.feed_forward[-1] else "relu")](z)
    return expected | {"normed": y, "output": _norm(y + h, problem.epsilon)}
