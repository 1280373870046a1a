import pytest

from mlstep.engine import UNDEFINED
from tests.helpers import refusal, worked


def steps(**keys):
    return {id_: step.value for id_, step in worked({"solver": "zeror", **keys}).steps.items()}


def test_a_tie_follows_the_order_of_the_classes():
    tied = {"class_counts": {"a": 2, "b": 2}}
    assert [steps(**tied, **keys)["rule"] for keys in ({}, {"ties": "last"}, {"classes": ["b", "a"]})] == list("abb")


def test_one_class_leaves_no_errors_to_remove():
    found = steps(data={"y": ["a", "a"]}, accuracy=0.9)
    assert found["error"] == 0
    assert found["error_reduction"] is UNDEFINED


def test_leave_one_out_on_balanced_classes_is_always_wrong():
    keys = {"data": {"x": [1, 2, 3, 4], "y": list("abab")}, "method": "leave-one-out", "learner": {"solver": "zeror"}}
    assert worked({"solver": "cv", **keys}).steps["mean"].value == 0


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, "no classes"),
        ({"class_counts": {"a": 0}}, "Every count is 0"),
        ({"class_counts": {"a": 1}, "classes": ["b"]}, "no class 'b'"),
        ({"class_counts": {"a": 1}, "accuracy": 85}, "probability"),
    ],
)
def test_bad_input(keys, words):
    assert words in refusal({"solver": "zeror", **keys}).cause
