import pytest

from mlstep.engine import UNDEFINED
from tests.helpers import refusal, worked

BASE = {"solver": "embed", "vectors": {"tea": [3, 4], "cup": [1, 2], "nil": [0, 0]}}


def test_the_analogy_leaves_out_its_own_words():
    best = worked("embed/analogy").answers[0]
    assert best.value == "kitten" and set(best.candidates) == {"kitten", "lion", "calf"}


def test_with_nothing_asked_the_first_word_is_looked_up():
    assert worked(BASE).answers[0].value == (3, 4)


def test_a_vector_of_zeros_has_no_cosine():
    steps = worked(BASE | {"nearest": "tea"}).steps
    assert steps["similarity[nil]"].value is UNDEFINED and steps["nearest"].value == "cup"
    assert worked(BASE | {"nearest": "nil"}).steps["nearest"].value is UNDEFINED


def test_huge_scores_do_not_overflow():
    keys = {"solver": "embed", "vectors": {"a": [1000], "b": [1000]}, "centre": "a", "context": "b"}
    assert worked(keys).steps["probability[b]"].value * 2 == 1


def test_an_unknown_word_is_refused_at_its_line():
    error = refusal("solver: embed\nvectors: {king: [1], queen: [2]}\nnearest: quean\n")
    assert "queen" in error.cure and error.place.line == 3


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"vectors": {}}, "empty"),
        ({"vectors": {"a": [1, 2], "b": [1]}}, "'b' has 1 entry"),
        ({"vectors": {"a": [1]}, "nearest": "a"}, "no other word"),
        ({"analogy": ["tea", "cup", "nil"]}, "no other word"),
        ({"analogy": ["tea", "cup"]}, "2 words"),
        ({"centre": "tea"}, "needs 'context'"),
        ({"centre": "tea", "context": "cup", "output_vectors": {"tea": [1, 2]}}, "lacks cup and nil"),
    ],
)
def test_bad_input(keys, words):
    assert words in refusal(BASE | keys).cause
