"""Logistic regression from differences of the cross-entropy, with SciPy's sigmoid."""

import numpy as np
from scipy.special import expit

from tests.oracles import descent

SEEDS = 25


def random_problem(rng):
    classes = rng.choice([["yes", "no"], ["0", "1"], ["a", "b", "c"]])
    keys = descent.random_keys(rng, [*classes, *rng.choices(classes, k=2)])
    keys |= {"gradient": rng.choice(["sum", "mean"]), "epochs": rng.randint(0, 2)}
    if len(classes) == 2:
        keys |= {"threshold": rng.choice([0.3, 0.5, 0.6]), "positive": rng.choice(classes)}
    return keys


def train(problem, d, y, w):
    def row_losses(v):
        p = 1 / (1 + np.exp(-d.X @ v))
        return -np.log(np.where(y, p, 1 - p))

    return descent.descend(problem, d, w, row_losses, problem.gradient == "mean")


def expect(problem, train=train):
    d = descent.design(problem)
    classes, start = list(dict.fromkeys(d.y)) or ["1", "0"], descent.start(problem, len(d.penalised))
    if len(classes) > 2:
        runs = {c: train(problem, d, np.array(d.y) == c, start) for c in classes}
        expected = {f"class[{c}]/{id_}": value for c, (steps, _) in runs.items() for id_, value in steps.items()}
        W = np.array([w for _, w in runs.values()])
        p = expit(W @ d.query)
        return expected | {"weights[final]": W, "output[query]": p, "prediction[query]": classes[p.round(12).argmax()]}
    positive = problem.positive or ("yes" if "yes" in classes else "1")
    negative = next((c for c in classes if c != positive), "no")
    expected, final = train(problem, d, np.array(d.y) == positive, start)
    for prefix, w in {"": final, **({"before/": start} if "loss[1]" in expected else {})}.items():
        z = d.query @ w
        expected |= {
            f"{prefix}output[query]": expit(z),
            f"{prefix}odds[query]": np.exp(z),
            f"{prefix}prediction[query]": positive if expit(z.round(12)) >= float(problem.threshold) else negative,
        }
    return expected
