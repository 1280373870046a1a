"""Bayes' rule in NumPy. The Bayes risk is found by trying every possible rule."""

from itertools import product

import numpy as np

SEEDS = 80


def _distribution(rng, names):
    cuts = [0, *sorted(rng.sample(range(1, 100), len(names) - 1)), 100]
    return {name: int(n) / 100 for name, n in zip(names, np.diff(cuts), strict=True)}


def random_problem(rng):
    classes, observations = ["a", "b", "c"][: rng.randint(2, 3)], ["w", "x", "y", "z"][: rng.randint(2, 4)]
    keys = {
        "priors": _distribution(rng, classes),
        "likelihoods": {c: _distribution(rng, observations) for c in classes},
    }
    for given in (keys["priors"], *list(keys["likelihoods"].values())[1:]):
        if rng.random() < 0.4:
            del given[rng.choice(list(given))]
    decisions = classes
    if rng.random() < 0.6:
        decisions = rng.choice([classes, [*classes, "pass"], ["act", "wait"]])
        keys["costs"] = {c: {d: rng.randint(0, 9) for d in decisions} for c in classes}
    if rng.random() < 0.5:
        keys["decisions"] = {x: rng.choice(decisions) for x in observations}
    return keys | ({"observed": rng.choice(observations)} if rng.random() < 0.5 else {})


def _filled(given, names):
    return [float(given.get(name, 1 - sum(given.values()))) for name in names]


def expect(problem):
    classes = list(problem.likelihoods)
    observations = sorted({x for given in problem.likelihoods.values() for x in given})
    likelihoods = np.array([_filled(problem.likelihoods[c], observations) for c in classes])
    joint = likelihoods.T * _filled(problem.priors, classes)
    decisions, costs = classes, 1 - np.eye(len(classes))
    if problem.costs:
        decisions = list(problem.costs[classes[0]])
        costs = np.array([[float(problem.costs[c][d]) for d in decisions] for c in classes])
    loss, every = joint @ costs, range(len(observations))
    expected = {"risk": min(loss[every, rule].sum() for rule in product(range(len(decisions)), repeat=len(every)))}
    if problem.decisions:
        expected["rule_risk"] = loss[every, [decisions.index(problem.decisions[x]) for x in observations]].sum()
    for x, row, losses in zip(observations, joint, loss, strict=True):
        expected[f"evidence[{x}]"] = row.sum()
        for c, p in zip(classes, row, strict=True):
            expected |= {f"joint[{x},{c}]": p, f"posterior[{x},{c}]": p / row.sum()}
        if np.isclose(losses, losses.min()).sum() == 1:
            expected[f"decision[{x}]"] = str(decisions[losses.argmin()])
    return expected
