"""The GRU of Cho and others, in NumPy."""

import numpy as np
from scipy.special import expit

from tests.helpers import as_floats
from tests.oracles.recurrent import net, random_sequence, random_weights, vector


def random_problem(rng):
    keys, sizes = random_sequence(rng)
    gates = {name: random_weights(rng, *sizes) for name in ("update_gate", "reset_gate", "candidate")}
    return keys | gates | {"blend": rng.choice(["candidate", "previous"])}


def expect(problem):
    h, expected = vector(problem.h0, len(problem.candidate.wh)), {}
    for t, x in enumerate(as_floats(problem.inputs), 1):
        z, r = (expit(net(problem, gate, x, h)) for gate in (problem.update_gate, problem.reset_gate))
        candidate = np.tanh(net(problem, problem.candidate, x, r * h))
        h = h + (z if problem.blend == "candidate" else 1 - z) * (candidate - h)
        expected |= {f"update_gate[{t}]": z, f"reset_gate[{t}]": r, f"candidate[{t}]": candidate, f"h[{t}]": h}
    return expected
