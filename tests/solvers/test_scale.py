import pytest
from sympy import Rational

from mlstep.engine import UNDEFINED
from mlstep.engine.sheet import Overrides
from mlstep.solving import rerun
from tests.helpers import exercise_of, refusal, worked


def steps(**keys):
    return {id_: step.value for id_, step in worked({"solver": "scale", **keys}).steps.items()}


@pytest.mark.parametrize("method", ["minmax", "zscore"])
def test_a_constant_column_is_undefined_and_the_others_are_scaled(method):
    found = steps(points=[[5, 1], [5, 3]], method=method)
    assert found["scaled[1,x1]"] is UNDEFINED
    assert found["scaled[2,x2]"] == 1


def test_one_row_has_no_sample_deviation():
    assert steps(points=[4], method="zscore", variance="sample")["scaled[1,x]"] is UNDEFINED


def test_a_mean_and_deviation_imply_z_scores():
    assert steps(mean=10, sd=4, query=[12, 2]) == {"scaled[1,x]": Rational(1, 2), "scaled[2,x]": -2}


def test_stated_extremes_replace_those_of_the_table():
    assert steps(points=[2, 4], min=0, max=8)["scaled[2,x]"] == Rational(1, 2)


def test_a_query_is_not_clipped_and_keeps_its_id_beside_a_row_of_that_name():
    found = steps(points=[0, 10], query=[20, -5], range=[-1, 1])
    assert (found["scaled[1,x]"], found["scaled[2,x]"], found["train/scaled[1,x]"]) == (3, -2, -1)


def test_refitting_lets_the_query_into_the_statistics():
    exercise = exercise_of({"solver": "scale", "points": [0, 0, 2], "query": 2, "method": "zscore"})
    assert rerun(exercise, Overrides(slip="refitted-on-query")).steps["scaled[query,x]"].value == 1


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, "needs 'min' and 'max'"),
        ({"min": 1, "query": 2}, "needs 'max'"),
        ({"min": 1, "max": 5}, "nothing to scale"),
        ({"min": 5, "max": 1, "query": 2}, "larger than"),
        ({"min": [1, 2], "max": 5, "query": [2, 3]}, "'max' has 1 entry"),
        ({"mean": 1, "sd": 0, "query": 2}, "above 0"),
        ({"points": [1, 2], "range": [1, 0]}, "smaller first"),
        ({"points": [1, 2], "range": 1}, "two numbers"),
        ({"data": {"colour": ["red", "blue"]}}, "No column holds numbers"),
    ],
)
def test_bad_input(keys, words):
    assert words in refusal({"solver": "scale", **keys}).cause
