"""Entropy from SciPy, and the gain as scikit-learn's mutual information."""

import numpy as np
from scipy.stats import entropy
from scipy.stats.contingency import crosstab
from sklearn.metrics import mutual_info_score

from tests.helpers import as_floats, columns

SEEDS = 60
COLUMNS = {"f": "pqr", "g": "110", "y": "abc"}


def random_problem(rng):
    k, form = rng.randint(2, 4), rng.choice(["counts", "branches", "named", "probabilities", "data"])
    rows = [[rng.randint(1, 9), *(rng.randint(0, 6) for _ in range(k - 1))] for _ in range(rng.randint(2, 5))]
    keys = {"log_base": rng.choice(["2", "2", "e", "10"])}
    if form == "probabilities":
        return keys | {"probabilities": [int(n) / 20 for n in np.diff([0, *sorted(rng.choices(range(21), k=k)), 20])]}
    if form == "data":
        return keys | {"data": {name: [*values, *rng.choices(values, k=9)] for name, values in COLUMNS.items()}}
    named = {f"b{i}": row for i, row in enumerate(rows)}
    return keys | {"counts": {"counts": rows[0], "branches": rows, "named": named}[form]}


def _listed(given):
    if isinstance(given, str):
        return float(given)
    return [_listed(x) for x in (given.values() if isinstance(given, dict) else given)]


def _split(counts, base, suffix=""):
    gain = mutual_info_score(None, None, contingency=counts) / np.log(base)
    split_info = entropy(counts.sum(axis=1), base=base)
    mean_info = entropy(counts.sum(axis=0), base=base) - gain
    found = {"gain": gain, "split_info": split_info, "gain_ratio": gain / split_info, "mean_info": mean_info}
    return {name + suffix: value for name, value in found.items()}


def expect(problem):
    base, expected = {"2": 2, "e": np.e, "10": 10}[problem.log_base], {}
    if problem.data:
        *features, y = [(name, column) for name, column in columns(problem.data).items() if name.lower() != "id"]
        counts = np.unique(y[1], return_counts=True)[1]
        for name, column in features:
            expected |= _split(crosstab(column, y[1]).count, base, f"[{name}]")
    elif (counts := as_floats(_listed(problem.counts or problem.probabilities))).ndim == 2:
        names = problem.counts if isinstance(problem.counts, dict) else range(1, len(counts) + 1)
        expected = {f"entropy[{name}]": entropy(row, base=base) for name, row in zip(names, counts, strict=True)}
        expected |= _split(counts.astype(int), base)
        counts = counts.sum(axis=0)
    p = counts / counts.sum()
    return expected | {"entropy": entropy(p, base=base), "gini": p @ (1 - p), "error": np.sort(p)[:-1].sum()}
