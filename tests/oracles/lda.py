"""Discriminant analysis from SciPy's normal densities, with scikit-learn's lasso for the sparse weights."""

import numpy as np
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.covariance import shrunk_covariance
from sklearn.linear_model import Lasso

from tests.helpers import as_floats
from tests.oracles.numeric_rows import labelled_rows, positive_of, queries, random_rows

SEEDS = 60


def random_problem(rng):
    d, classes = rng.randint(1, 3), ["a", "b", "c"][: rng.choice([2, 2, 3])]
    keys = {"covariance": rng.choice(["pooled", "pooled", "diagonal", "per-class"])}
    if keys["covariance"] != "per-class" and rng.random() < 0.3:
        root = np.array([[rng.randint(-2, 2) for _ in range(d)] for _ in range(d)])
        keys["covariance_matrix"] = (root @ root.T + np.eye(d, dtype=int)).tolist()
        keys["means"] = {c: [rng.randint(0, 3) + 4 * i for _ in range(d)] for i, c in enumerate(classes)}
    else:
        keys |= {"data": random_rows(rng, rng.randint(6, 7) * len(classes) + 1, d, classes, 30)}
        keys["variance"] = rng.choice(["sample", "population"])
    if rng.random() < 0.4:
        keys["shrinkage"] = rng.choice([0.1, 0.5, 1])
    if rng.random() < 0.4:
        keys["priors"] = dict(zip(classes, [0.3, 0.7] if len(classes) == 2 else [0.2, 0.5, 0.3], strict=True))
    if len(classes) == 2:
        keys["positive"] = rng.choice(classes)
        if rng.random() < 0.4:
            keys["direction"] = [rng.choice([-1, 1, 2]) for _ in range(d)]
        if keys["covariance"] != "per-class" and rng.random() < 0.5:
            keys["l1"] = rng.choice([0.5, 2, 4])
    return keys | {"query": {"P": [rng.randint(0, 20) for _ in range(d)]}}


def _sparse(covariance, difference, l1):
    """With S = R'R, the objective is a lasso on the design R."""
    root = np.linalg.cholesky(covariance).T
    lasso = Lasso(alpha=l1 / len(root), fit_intercept=False, tol=1e-14, max_iter=100_000)
    return lasso.fit(root, np.linalg.solve(root.T, difference)).coef_


def expect(problem):
    ddof = int(problem.variance == "sample")
    if problem.data:
        _, x, y = labelled_rows(problem)
        groups = {c: x[y == c] for c in dict.fromkeys(y)}
        means = {c: g.mean(axis=0) for c, g in groups.items()}
        priors = {c: len(g) / len(x) for c, g in groups.items()}
        within = sum(len(g) * np.atleast_2d(np.cov(g.T, ddof=0)) for g in groups.values())
        shared = within / (len(x) - ddof * len(groups))
    else:
        means = {str(c): as_floats(m) for c, m in problem.means.items()}
        priors = dict.fromkeys(means, 1 / len(means))
        within = shared = as_floats(problem.covariance_matrix)
    priors = {str(c): float(p) for c, p in (problem.priors or priors).items()}
    expected = {f"mean[{c}]": m for c, m in means.items()}
    if problem.covariance == "per-class":
        own = {c: np.atleast_2d(np.cov(g.T, ddof=ddof)) for c, g in groups.items()}
    else:
        expected["covariance"] = shared
        own = dict.fromkeys(means, np.diag(np.diag(shared)) if problem.covariance == "diagonal" else shared)
    own = {c: shrunk_covariance(s, float(problem.shrinkage or 0)) for c, s in own.items()}
    one = positive_of(problem, means)
    two = next(c for c in means if c != one)
    difference = means[one] - means[two]
    if len(means) == 2:
        expected["direction"] = np.linalg.solve(within, difference)
        for id_, w in (("criterion", expected["direction"]), ("given/criterion", problem.direction)):
            if w is not None:
                w = as_floats(w)
                expected[id_] = (w @ difference) ** 2 / (w @ within @ w)
    for name, point in queries(problem).items():
        logs = {c: np.log(priors[c]) + multivariate_normal(means[c], own[c]).logpdf(point) for c in means}
        if problem.l1 is not None:
            a = expected["weights"] = _sparse(own[one], difference, float(problem.l1))
            odds = a @ (point - (means[one] + means[two]) / 2) + np.log(priors[one] / priors[two])
            logs = {one: odds, two: 0}
        expected[f"log_odds[{name}]"] = logs[one] - logs[two]
        posteriors = dict(zip(logs, softmax(list(logs.values())), strict=True))
        expected |= {f"posterior[{name},{c}]": p for c, p in posteriors.items()}
        if np.diff(sorted(posteriors.values()))[-1] > 1e-9:
            expected[f"prediction[{name}]"] = str(max(posteriors, key=posteriors.get))
    return expected
