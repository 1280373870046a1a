"""What the ensembles' oracles share: a table in plain Python, and a brute-force tree.

scikit-learn's trees split two ways only and break ties at random, and small resampled tables are full of ties.
"""

from collections import Counter

import numpy as np
from scipy.stats import entropy

from tests.helpers import columns


def _cell(text):
    try:
        return float(text)
    except ValueError:
        return str(text)


def table_of(problem):
    """Row names, rows as {feature: float or label}, and the targets as text."""
    table = columns(problem.data)
    y = table.pop(list(table)[-1])
    names = table.pop("id", [str(i) for i in range(1, len(y) + 1)])
    return names, [dict(zip(table, map(_cell, row), strict=True)) for row in zip(*table.values(), strict=True)], y


def query_of(problem, features):
    query = problem.query
    values = [query[f] for f in features] if isinstance(query, dict) else query if isinstance(query, list) else [query]
    return dict(zip(features, map(_cell, values), strict=True))


def majority(labels, classes):
    return max(classes, key=list(labels).count)


def _impurity(y, criterion):
    if criterion == "sse":
        return np.var(y) * len(y)
    p = np.array(list(Counter(y).values())) / len(y)
    return len(y) * (entropy(p) if criterion == "gain" else 1 - p @ p)


def _ways(rows, feature):
    """Each way to split on a feature, as a function from a value to its branch's name."""
    values = sorted({row[feature] for row in rows})
    if isinstance(values[0], str):
        return [lambda x: f"{feature}={x}"] * (len(values) > 1)
    cuts = np.convolve(values, [0.5, 0.5])[1:-1]
    return [lambda x, cut=cut: f"{feature}{'<=' if x <= cut else '>'}{cut:g}" for cut in cuts]


def grow(rows, y, criterion, depth, offered=None, held=None, node="root"):
    """A function from a row to the indices of the training rows that it ends among."""
    held, best = list(range(len(rows))) if held is None else held, None
    if depth != 0 and len({y[i] for i in held}) > 1:
        for feature in rows[0]:
            for way in _ways([rows[i] for i in held], feature):
                groups = {}
                for i in held:
                    groups.setdefault(way(rows[i][feature]), []).append(i)
                cost = sum(_impurity([y[i] for i in group], criterion) for group in groups.values())
                if (not offered or feature in offered(node)) and (not best or cost < best[0] - 1e-9):
                    best = cost, feature, way, groups
    if not best:
        return lambda row: held
    _, feature, way, groups = best
    below = {
        name: grow(rows, y, criterion, depth and depth - 1, offered, group, f"{node}&{name}".removeprefix("root&"))
        for name, group in groups.items()
    }
    return lambda row: below.get(way(row[feature]), lambda _: held)(row)


def regresses(learner, y):
    return learner.solver == "linreg" or getattr(learner, "task", None) == "regress" or any("." in v for v in y)


def fitted(learner, rows, y, classes, offered=None):
    """A tree's or a nearest-neighbour learner's prediction, as a function of a row."""
    regress = regresses(learner, classes)
    y = list(map(float, y)) if regress else y

    def nearest(row):
        distances = [sum((row[f] - other[f]) ** 2 for f in row) for other in rows]
        return np.argsort(distances, kind="stable")[: learner.k]

    if learner.solver == "knn":
        among = nearest
    else:
        among = grow(rows, y, "sse" if regress else learner.criterion or "gain", learner.max_depth, offered)

    def predict(row):
        values = [y[i] for i in among(row)]
        return np.mean(values) if regress else majority(values, values if learner.solver == "knn" else classes)

    return predict


def random_table(rng, regress, labels=True, classes=("yes", "no")):
    """The keys `data` and `query`."""
    n = rng.randint(6, 9)
    data = {f"x{j}": rng.choices(range(2, 12), k=n) for j in range(rng.randint(1, 2))}
    if labels and rng.random() < 0.5:
        data["kind"] = rng.choices("pqr", k=n)
    query = {name: rng.choice(column) for name, column in data.items()}
    y = [rng.randint(2, 30) for _ in range(n)] if regress else [*classes, *rng.choices(classes, k=n - len(classes))]
    return {"data": data | {"y": y}, "query": query}
