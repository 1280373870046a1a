"""Tables of numbers with a class, as the oracles of lda, nsc and svm make and read them."""

import numpy as np

from tests.helpers import columns


def random_rows(rng, n, d, classes, high):
    y = [classes[i % len(classes)] for i in range(n)]
    shift = rng.choice([0, high // 2, high])
    return {f"x{j}": [rng.randint(0, high) + shift * classes.index(c) for c in y] for j in range(d)} | {"y": y}


def labelled_rows(problem):
    """The rows' names, features and targets."""
    table = columns(problem.data)
    y = np.array(table.pop(list(table)[-1]), dtype=object)
    names = table.pop("id", [str(i + 1) for i in range(len(y))])
    return names, np.array(list(table.values()), dtype=float).T, y


def queries(problem):
    query = problem.query
    if query is None:
        return {}
    if not (isinstance(query, dict) and all(isinstance(row, list) for row in query.values())):
        query = {"query": list(query.values()) if isinstance(query, dict) else query}
    return {str(name): np.atleast_1d(np.array(row, dtype=float)) for name, row in query.items()}


def positive_of(problem, classes):
    return str(problem.positive or next((c for c in classes if c in ("yes", "1", "+1")), next(iter(classes))))
