"""Rows and distances for the oracles of the methods that work on points, by SciPy."""

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

from tests.helpers import columns

METRICS = ["euclidean", "manhattan", "chebyshev", "minkowski", "cosine"]


def random_points(rng, n, features, high=9999):
    return [[rng.randint(1, high) for _ in range(features)] for _ in range(n)]


def random_metric(rng, choices=METRICS):
    metric = rng.choice(choices)
    return {"metric": metric, **({"p": 3} if metric == "minkowski" else {})}


def as_matrix(rng, points):
    """Manhattan distances, in full or as a triangle."""
    full = squareform(pdist(points, "cityblock")).astype(int).tolist()
    return full if rng.random() < 0.5 else [row[: i + 1] for i, row in enumerate(full)]


def table_of(problem):
    """The row names, the features' names and the coordinates."""
    table = columns(problem.data or problem.points)
    names = table.pop("id", None)
    table.pop(problem.target, None)
    x = np.array(list(table.values()), dtype=float).T
    return list(problem.names or names or map(str, range(1, len(x) + 1))), list(table), x


def between(problem, a, b):
    options = {"p": float(problem.p)} if problem.metric == "minkowski" else {}
    return cdist(a, b, {"manhattan": "cityblock"}.get(problem.metric, problem.metric), **options)


def matrix_of(problem):
    """The row names and the square matrix, however the problem gives it."""
    given = problem.distances or getattr(problem, "similarities", None)
    if given is None:
        names, _, x = table_of(problem)
        return names, between(problem, x, x) * (1 - np.eye(len(x)))
    names = problem.names
    if isinstance(given, str):
        lines = [line.split() for line in given.strip().splitlines()[1:]]
        names, given = [line[0] for line in lines], [line[1:] for line in lines]
    n = len(given)
    square = np.array([[float(given[max(i, j)][min(i, j)]) for j in range(n)] for i in range(n)])
    return list(names or map(str, range(1, n + 1))), square


def partition(names, labels):
    return [[name for name, own in zip(names, labels, strict=True) if own == c] for c in dict.fromkeys(labels)]
