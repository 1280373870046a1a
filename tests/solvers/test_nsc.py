import pytest

from mlstep.engine import UNDEFINED
from tests.helpers import refusal, worked

ROWS = {"solver": "nsc", "data": {"u": [1, 3, 8, 9, 10], "v": [4, 4, 4, 4, 4], "y": list("aabbb")}, "query": [1, 4]}


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"data": {"u": [1, 2], "v": [1, 2], "y": ["a", "a"]}}, "only the class"),
        ({"data": {"u": ["p", "q"], "v": [1, 2], "y": ["a", "b"]}}, "not a number"),
        ({"threshold": -1}, "0 or more"),
        ({"query": [1, None]}, "no value"),
    ],
)
def test_bad_input_is_refused(keys, words):
    assert words in refusal(ROWS | keys).cause


def test_a_constant_feature_is_dropped():
    steps = worked(ROWS).steps
    assert (steps["kept"].value, steps["prediction[query]"].value) == (("u",), "a")


def test_with_everything_shrunk_the_priors_decide():
    steps = worked(ROWS | {"threshold": 50}).steps
    assert (steps["kept"].value, steps["prediction[query]"].value) == ((), "b")


@pytest.mark.parametrize("keys", [{"s0": 0}, {"data": {"u": [1, 2], "v": [1, 3], "y": ["a", "b"]}}])
def test_no_spread_to_divide_by_gives_no_prediction(keys):
    steps = worked(ROWS | keys).steps
    assert steps["prediction[query]"].value is steps["kept"].value is UNDEFINED


def test_it_is_a_learner_of_cv_even_if_a_fold_trains_on_one_class():
    steps = worked({"solver": "cv", "data": ROWS["data"], "learner": "nsc", "folds": [[1, 2], [3], [4, 5]]}).steps
    assert [steps[i].value for i in ("fold[1]/prediction[1]", "fold[2]/prediction[3]")] == ["b", "b"]
