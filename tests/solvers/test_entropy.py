import pytest

from mlstep.api import Solution
from mlstep.engine import UNDEFINED
from tests.helpers import refusal, worked


def steps(**keys):
    return {id_: step.value for id_, step in worked({"solver": "entropy", **keys}).steps.items()}


@pytest.mark.parametrize("keys", [{"counts": [7, 0]}, {"counts": 7}, {"probabilities": [0, 1]}, {"data": {"y": ["a"]}}])
def test_one_class_is_pure(keys):
    found = steps(**keys)
    assert found["entropy"] == found["gini"] == found["error"] == 0


def test_equal_shares_give_whole_bits():
    assert steps(counts=dict.fromkeys("abcd", 10**12))["entropy"] == 2


def test_one_branch_with_rows_gains_nothing_and_has_no_ratio():
    found = steps(counts=[[2, 3], [0, 0]])
    assert found["gain"] == 0
    assert found["gain_ratio"] is UNDEFINED


def test_a_class_that_a_branch_does_not_name_has_no_rows_there():
    assert steps(counts={"left": {"yes": 3}, "right": {"no": 3}})["gain"] == 1


def test_missing_values_make_a_branch():
    found = steps(data={"f": ["p", "p", None, None], "y": list("aabb")})
    assert (found["entropy[f=?]"], found["gain[f]"]) == (0, 1)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, "nothing to measure"),
        ({"counts": [1, 2], "probabilities": [1]}, "Both"),
        ({"counts": [0, 0]}, "Every count is 0"),
        ({"counts": [1, -2]}, "whole number"),
        ({"counts": [[1, 2], [3]]}, "row 2 has 1 entry"),
        ({"probabilities": [0.5, 0.4]}, "add up to 0.9"),
    ],
)
def test_bad_input(keys, words):
    assert words in refusal({"solver": "entropy", **keys}).cause


def test_a_column_of_many_numbers_is_warned_of_and_not_listed():
    keys = {"solver": "entropy", "data": {"x": list(range(16)), "y": list("ab") * 8}}
    solution = worked(keys)
    assert (solution.steps["gain[x]"].value, solution.steps["split_info[x]"].value) == (1, 4)
    assert "mlstep tree" in solution.warnings[0]
    assert "H(x=" not in Solution(solution).text()
    assert not worked(keys | {"categorical": ["x"]}).warnings
