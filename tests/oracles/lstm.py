"""The LSTM with a forget gate, in NumPy."""

import numpy as np
from scipy.special import expit

from tests.helpers import as_floats
from tests.oracles.recurrent import net, random_sequence, random_weights, vector

PARTS = {"input_gate": expit, "forget_gate": expit, "output_gate": expit, "candidate": np.tanh}


def random_problem(rng):
    keys, sizes = random_sequence(rng, ("h0", "c0"))
    return keys | {name: random_weights(rng, *sizes) for name in PARTS}


def expect(problem):
    h, c = (vector(state, len(problem.candidate.wh)) for state in (problem.h0, problem.c0))
    expected = {}
    for t, x in enumerate(as_floats(problem.inputs), 1):
        now = {name: squash(net(problem, getattr(problem, name), x, h)) for name, squash in PARTS.items()}
        c = now["forget_gate"] * c + now["input_gate"] * now["candidate"]
        h = now["output_gate"] * np.tanh(c)
        expected |= {f"{name}[{t}]": value for name, value in (now | {"c": c, "h": h}).items()}
    return expected
