"""Cosines from scikit-learn, and the skip-gram gradients from finite differences of the loss."""

import numpy as np
from scipy.special import log_softmax
from sklearn.metrics.pairwise import cosine_similarity

from tests.helpers import as_floats


def random_problem(rng):
    words, d = ["ant", "bee", "cow", "doe", "elk", "fox"][: rng.randint(4, 6)], rng.randint(2, 4)

    def vectors():
        return {
            word: [rng.choice([-1, 1]) * rng.randint(1, 15) / 10 for _ in range(d)]
            for word in rng.sample(words, len(words))
        }

    skip_gram = {"centre": rng.choice(words), "context": rng.choices(words, k=rng.choice([1, 1, 2, 3]))}
    skip_gram |= rng.choice([{}, {"output_vectors": vectors()}]) | rng.choice([{}, {"rate": 0.3}, {"rate": 2}])
    tasks = [{"lookup": rng.choice(words)}, {"nearest": rng.choice(words)}, {"analogy": rng.sample(words, 3)}]
    keys = {"vectors": vectors()}
    for task in rng.sample([*tasks, skip_gram, skip_gram], rng.randint(1, 2)):
        keys |= task
    return keys


def _nearest(vectors, target, left_out, prefix=""):
    cosines = {word: cosine_similarity([target], [v])[0, 0] for word, v in vectors.items() if word not in left_out}
    best = [word for word, cosine in cosines.items() if cosine > max(cosines.values()) - 1e-12]
    return {f"{prefix}nearest": best[0]} | {f"{prefix}similarity[{word}]": cosine for word, cosine in cosines.items()}


def _gradient(f, x, h=1e-5):
    nudges = h * np.eye(x.size).reshape(-1, *x.shape)
    return np.reshape([(f(x + nudge) - f(x - nudge)) / (2 * h) for nudge in nudges], x.shape)


def _skip_gram(problem, vectors):
    words, v = list(vectors), vectors[problem.centre]
    outputs = as_floats([(problem.output_vectors or vectors)[word] for word in words])

    def loss(v, outputs):
        return -sum(log_softmax(outputs @ v)[words.index(word)] for word in problem.context)

    by_v, by_outputs = _gradient(lambda x: loss(x, outputs), v), _gradient(lambda x: loss(v, x), outputs)
    expected = {"loss": loss(v, outputs), "centre_gradient": by_v}
    expected |= {f"output_gradient[{word}]": row for word, row in zip(words, by_outputs, strict=True)}
    if problem.rate:
        moved = outputs - float(problem.rate) * by_outputs
        expected[f"new_vector[{problem.centre}]"] = v - float(problem.rate) * by_v
        expected |= {f"new_output_vector[{word}]": row for word, row in zip(words, moved, strict=True)}
    return expected


def expect(problem):
    vectors = {str(word): as_floats(v) for word, v in problem.vectors.items()}
    expected = {f"vector[{problem.lookup}]": vectors[problem.lookup]} if problem.lookup else {}
    if problem.nearest:
        expected |= _nearest(vectors, vectors[problem.nearest], [problem.nearest])
    if problem.analogy:
        a, b, c = (vectors[word] for word in problem.analogy)
        expected |= {"analogy/target": b - a + c} | _nearest(vectors, b - a + c, problem.analogy, "analogy/")
    return expected | (_skip_gram(problem, vectors) if problem.centre else {})
