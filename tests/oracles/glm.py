"""Log-likelihoods from SciPy's distributions, maxima from its root finder, and Newton steps from differences."""

import numpy as np
from scipy import optimize, stats
from scipy.special import expit, gammaln

from tests.helpers import as_floats
from tests.oracles import descent, logreg

SEEDS = 30
MEAN = {"gaussian": lambda z: z, "poisson": np.exp}
# Written out so as to take complex numbers; the values that are compared come from `LOG_DENSITY`.
ROW_LOSS = {
    "gaussian": lambda y, z: (y - z) ** 2 / 2 + np.log(2 * np.pi) / 2,
    "binomial": lambda y, z: np.log(1 + np.exp(z)) - y * z,
    "poisson": lambda y, z: np.exp(z) - y * z + gammaln(y + 1),
}
LOG_DENSITY = {
    "gaussian": lambda y, z: stats.norm.logpdf(y, z),
    "binomial": lambda y, z: stats.bernoulli.logpmf(y, expit(z)),
    "poisson": lambda y, z: stats.poisson.logpmf(y, np.exp(z)),
}


def random_problem(rng):
    family = rng.choice(list(ROW_LOSS))
    targets = [0, 1, *(rng.randint(0, 1 if family == "binomial" else 5) for _ in range(4))]
    keys = descent.random_keys(rng, targets) | {"family": family, "gradient": rng.choice(["sum", "mean"])}
    if rng.random() < 0.5:
        return keys
    keys = {name: value for name, value in keys.items() if name not in ("rate", "update", "l1")} | {"method": "newton"}
    if rng.random() < 0.4:
        del keys["epochs"]
        keys["l2"] = 0.5  # so that there is a maximum
    return keys


def train(problem, d, y, start):
    y, mean = y.astype(float), problem.gradient == "mean"

    def row_losses(w):
        return ROW_LOSS[problem.family](y, d.X @ w)

    def gradient(w):
        return descent.gradient(problem, d, lambda v, _: (np.mean if mean else np.sum)(row_losses(v)), w, None)

    if problem.method == "gradient":
        expected, w = descent.descend(problem, d, start, row_losses, mean)
    elif problem.epochs is None:
        w = optimize.root(gradient, start, tol=1e-12).x
        expected = {"weights[final]": w}
    else:
        expected, w = {}, start
        for epoch in range(1, problem.epochs + 1):
            hessian = np.array([gradient(w + h) - gradient(w - h) for h in np.eye(len(w)) * 1e-5]) / 2e-5
            expected[f"loss[{epoch}]"] = (np.mean if mean else np.sum)(row_losses(w))
            expected[f"weights[{epoch}]"] = w = w - np.linalg.solve(hessian, gradient(w))
    likelihoods = {"before/log_likelihood": start}
    likelihoods |= {
        f"log_likelihood[{e}]": expected[f"weights[{e}]"] for e in range(1, 9) if f"weights[{e}]" in expected
    }
    return expected | {id_: LOG_DENSITY[problem.family](y, d.X @ v).sum() for id_, v in likelihoods.items()}, w


def expect(problem):
    if problem.family == "binomial":
        return logreg.expect(problem, train)
    d = descent.design(problem)
    expected, w = train(problem, d, as_floats(d.y), descent.start(problem, d.X.shape[1]))
    return expected | ({} if d.query is None else {"prediction[query]": MEAN[problem.family](d.query @ w)})
