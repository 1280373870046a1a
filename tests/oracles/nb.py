"""Naive Bayes from scikit-learn's estimators. With labels and numbers mixed, their log-likelihoods are added."""

import numpy as np
from scipy.stats import norm
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, MultinomialNB

from tests.helpers import columns

SEEDS = 100
TINY = 1e-30


def random_problem(rng):
    n, classes = rng.randint(9, 16), ["a", "b", "c"][: rng.randint(2, 3)]
    y = [classes[i % len(classes)] for i in range(n)]
    keys = {"smoothing": "laplace", "alpha": rng.choice([1, 2, 0.5])}
    model = rng.choice(["categorical", "categorical", "multinomial", "bernoulli"])
    if model != "categorical":
        text = [
            " ".join(rng.choices(["red", "green", "blue", "grey", "pink"], k=rng.randint(1, 5))) for _ in range(n + 1)
        ]
        return keys | {"model": model, "data": {"words": text[1:], "y": y}, "query": text[0] + " unseen"}
    data = {f"f{j}": [rng.choice("pqrs"[: 2 + j]) for _ in range(n)] for j in range(rng.randint(1, 3))}
    query = {name: rng.choice(column) for name, column in data.items()}
    data["f0"][rng.randrange(n)] = None if data["f0"].count(query["f0"]) > 1 else query["f0"]
    if rng.random() < 0.5:
        data["size"], query["size"] = rng.sample(range(2, 60), n), rng.randint(2, 60)
        keys["variance"] = rng.choice(["population", "sample"])
    return keys | {"data": data | {"y": y}, "query": query}


def _feature(problem, column, y, classes, value):
    """Log-likelihood of one value under each class."""
    known = np.array([cell is not None for cell in column])
    x, y = np.array(column)[known], y[known]
    if all(cell.isdigit() for cell in x):
        groups = [x[y == c].astype(float) for c in classes]
        return np.array(
            [norm.logpdf(float(value), g.mean(), g.std(ddof=int(problem.variance == "sample"))) for g in groups]
        )
    values, codes = np.unique(x, return_inverse=True)
    alpha = float(problem.alpha) if problem.smoothing == "laplace" else TINY
    fitted = CategoricalNB(alpha=alpha, force_alpha=True).fit(codes[:, None], y)
    return fitted.feature_log_prob_[0][:, list(values).index(value)]


def expect(problem):
    table = {name: column for name, column in columns(problem.data).items() if name.lower() != "id"}
    y = np.array(table.pop(list(table)[-1]))
    classes, counts = np.unique(y, return_counts=True)
    query = problem.query
    several = isinstance(query, dict) and not set(query) <= set(table)
    expected = {f"prior[{c}]": n / len(y) for c, n in zip(classes, counts, strict=True)}
    for name, row in query.items() if several else [("query", query)]:
        if problem.model == "categorical":
            row = row if isinstance(row, dict) else dict(zip(table, row, strict=True))
            logs = np.log(counts / len(y)) + sum(
                _feature(problem, table[f], y, classes, value) for f, value in row.items()
            )
        else:
            words = CountVectorizer(analyzer=str.split)
            estimator = MultinomialNB if problem.model == "multinomial" else BernoulliNB
            fitted = estimator(alpha=float(problem.alpha)).fit(words.fit_transform(table["words"]), y)
            logs = fitted.predict_joint_log_proba(words.transform([row]))[0]
        scores = np.exp(logs)
        expected |= {f"score[{name},{c}]": score for c, score in zip(classes, scores, strict=True)}
        if scores.max() > 1e-20:
            expected |= {f"posterior[{name},{c}]": s / scores.sum() for c, s in zip(classes, scores, strict=True)}
            if np.sum(np.isclose(scores, scores.max(), atol=0)) == 1:
                expected[f"prediction[{name}]"] = str(classes[scores.argmax()])
    return expected
