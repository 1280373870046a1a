"""Least squares, ridge and the elastic net from scikit-learn; descent from differences of the loss."""

import numpy as np
from sklearn import metrics
from sklearn.linear_model import ElasticNet, LinearRegression, Ridge

from tests.helpers import as_floats
from tests.oracles import descent

SEEDS = 50


def random_problem(rng):
    keys = descent.random_keys(
        rng, [rng.randint(-9, 30) / 2 for _ in range(rng.randint(6, 8))], trains=rng.random() < 0.4
    )
    return keys | ({"loss": rng.choice(["mse", "half-mse", "sse", "half-sse"])} if rng.random() < 0.8 else {})


def minimum(problem, d, y, factor):
    """The loss is `factor` times the sum of squares."""
    has_bias = problem.bias_input != "none"
    l1, l2 = float(problem.l1 or 0) / factor, float(problem.l2 or 0) / factor
    if l1:
        a, b = l1 / (2 * len(y)), l2 / len(y)
        model = ElasticNet(alpha=a + b, l1_ratio=a / (a + b), fit_intercept=has_bias, tol=1e-14, max_iter=10**5)
    else:
        model = Ridge(alpha=l2, fit_intercept=has_bias) if l2 else LinearRegression(fit_intercept=has_bias)
    model.fit(d.X[:, int(has_bias) :], y)
    return np.array([model.intercept_ / d.X[0, 0], *model.coef_]) if has_bias else model.coef_


def expect(problem):
    d = descent.design(problem)
    y, penalised = as_floats(d.y), problem.l1 or problem.l2
    loss = problem.loss or ("sse" if penalised and not problem.rate else "mse")
    half, mean = 0.5 if "half" in loss else 1, "mse" in loss
    if problem.rate:
        w = descent.start(problem, d.X.shape[1])
        expected, w = descent.descend(problem, d, w, lambda v: half * (y - d.X @ v) ** 2, mean)
    elif not penalised and np.linalg.matrix_rank(d.X) < d.X.shape[1]:
        return {"weights[final]": [None] * d.X.shape[1], "determinant": 0}
    else:
        w = minimum(problem, d, y, half / len(y) if mean else half)
        expected = {"weights[final]": w}
    fitted = d.X @ w
    return expected | {
        "mse": metrics.mean_squared_error(y, fitted),
        "rmse": metrics.mean_squared_error(y, fitted) ** 0.5,
        "mae": metrics.mean_absolute_error(y, fitted),
        "r2": metrics.r2_score(y, fitted),
        "prediction[query]": d.query @ w,
    }
