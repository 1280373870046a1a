"""Cluster scores from scikit-learn and SciPy."""

import numpy as np
from scipy.stats import entropy
from sklearn import metrics
from sklearn.metrics.cluster import contingency_matrix, pair_confusion_matrix

from tests.oracles.points import as_matrix, matrix_of, random_metric, random_points, table_of


def random_problem(rng):
    n, k = rng.randint(5, 8), rng.randint(2, 4)
    own = [*range(k), *(rng.randrange(k) for _ in range(n - k))]
    rng.shuffle(own)
    members = [[i + 1 for i in range(n) if own[i] == c] for c in range(k)]
    keys = {"clusters": rng.choice([own, members, {f"c{c}": rows for c, rows in enumerate(members)}])}
    labelled = {"labels": ["a", "b", *rng.choices("abc", k=n - 2)], "log_base": rng.choice(["2", "e"])}
    points = random_points(rng, n, 2, 99)
    return rng.choice(
        [
            keys | {"points": points} | random_metric(rng),
            keys | {"points": points} | labelled,
            keys | {"distances": as_matrix(rng, points)},
            keys | labelled,
            {"counts": [[rng.randint(i == j % k, 5) for j in range(4)] for i in range(k)]},
            {"wcss": rng.randint(1, 50), "bcss": rng.randint(0, 50), "n": n, "k": k},
        ]
    )


def _own(clusters, names):
    if isinstance(clusters, list) and not isinstance(clusters[0], list):
        return [str(c) for c in clusters]
    groups = clusters.items() if isinstance(clusters, dict) else enumerate(clusters, 1)
    own = {row: str(c) for c, rows in groups for row in rows}
    return [own[name] for name in names]


def _external(classes, own, base):
    table = contingency_matrix(classes, own)
    (tn, fp), (fn, tp) = pair_confusion_matrix(classes, own) // 2
    scores = metrics.homogeneity_completeness_v_measure(classes, own)
    return dict(zip(("homogeneity", "completeness", "v_measure"), scores, strict=True)) | {
        "purity": table.max(axis=0).sum() / table.sum(),
        "entropy": np.average(entropy(table, base=2 if base == "2" else None), weights=table.sum(axis=0)),
        "rand": metrics.rand_score(classes, own),
        "jaccard": tp / (tp + fp + fn),
        **{f"pairs[{name}]": n for name, n in {"tp": tp, "fp": fp, "fn": fn, "tn": tn}.items()},
    }


def expect(problem):
    if problem.wcss is not None:
        return {
            "calinski_harabasz": float(problem.bcss) * (problem.n - problem.k) / int(problem.wcss * (problem.k - 1))
        }
    if problem.counts:
        rows = [(j, i) for (i, j), n in np.ndenumerate(np.array(problem.counts, dtype=int)) for _ in range(n)]
        return _external(*zip(*rows, strict=True), problem.log_base)
    if not (problem.data or problem.points or problem.distances):
        own = _own(problem.clusters, [str(i + 1) for i in range(len(problem.labels))])
        return _external(problem.labels, own, problem.log_base)
    names, d = matrix_of(problem)
    own = np.array(_own(problem.clusters, names))
    each = metrics.silhouette_samples(d, own, metric="precomputed")
    expected = {f"silhouette[{name}]": s for name, s in zip(names, each, strict=True)} | {"silhouette": each.mean()}
    if not problem.distances:
        x = table_of(problem)[2]
        squares = {c: x[own == c].var(axis=0).sum() * np.sum(own == c) for c in set(own)}
        expected |= {f"cohesion[{c}]": 1 / ss if ss else None for c, ss in squares.items()}
        expected |= {"wcss": sum(squares.values()), "bcss": x.var(axis=0).sum() * len(x) - sum(squares.values())}
        expected["calinski_harabasz"] = metrics.calinski_harabasz_score(x, own)
    return expected | (_external(problem.labels, own, problem.log_base) if problem.labels else {})
