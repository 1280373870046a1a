from random import Random

import pytest
from sympy import Rational

from mlstep.api import Solution
from mlstep.engine import UNDEFINED
from mlstep.tutor.questions import questions
from tests import checks
from tests.helpers import exercise_of, refusal, worked
from tests.oracles.numeric_rows import random_rows
from tests.oracles.svm import expect

LINE = {"solver": "svm", "data": {"x": [0, 1, 3, 6], "y": [-1, -1, 1, 1]}}


def values(keys, *ids):
    steps = worked(keys).steps
    return [steps[id_].value for id_ in ids]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"data": {"x": [1, 2], "y": [1, 1]}}, "only the class"),
        ({"data": {"x": [1, 2], "y": ["red", "blue"]}}, "positive class"),
        ({"c": 0}, "above 0"),
        ({"w": [1, 2, 3]}, "3 entries"),
        ({"w": [1], "kernel": "rbf"}, "no w"),
        ({"w": [1], "alphas": [0, 1, 1, 0]}, "Both"),
        ({"alphas": [1, 1]}, "4 rows"),
        ({"alphas": [0, 0, 0, 0]}, "no support vector"),
        ({"alphas": [1, 1, 0, 0], "c": 1}, "do not fix b"),
        ({"task": "regress"}, "does not train"),
        ({"task": "regress", "w": [1]}, "tube"),
        ({"kernel": "poly", "degree": 10**6}, "limit"),
        ({"kernel": "poly", "coef0": -1}, "not a kernel"),
        ({"data": {"x": list(range(400)), "y": [1, -1] * 200}}, "limit"),
    ],
)
def test_bad_input_is_refused(keys, words):
    assert words in refusal(LINE | keys).cause


def test_xor_has_four_equal_multipliers():
    assert values("svm/xor", *(f"alpha[{row}]" for row in "ABCD"), "b") == [*[Rational(1, 8)] * 4, 0]


@pytest.mark.parametrize(("x", "kernel"), [([0, 4, 3, 6], "linear"), ([0, 3, 3, 6], "rbf")])
def test_no_hard_margin(x, kernel):
    keys = LINE | {"data": LINE["data"] | {"x": x}, "kernel": kernel, "query": 1}
    assert values(keys, "b", "prediction[query]") == [UNDEFINED] * 2


def test_b_is_the_middle_of_its_range_when_every_multiplier_is_at_a_bound():
    assert values(LINE | {"c": 0.01}, "b_lowest", "b_highest", "b") == [-1, Rational(13, 25), Rational(-6, 25)]


@pytest.mark.parametrize(("v", "unique"), [([0, 2, 0, 2], False), ([0, 2, 2, 4], True), ([0, 0, 0, 1], False)])
def test_multipliers_that_are_not_unique_are_not_asked(v, unique):
    steps = worked(LINE | {"data": {"u": [0, 0, 2, 2], "v": v, "y": [-1, -1, 1, 1]}}).steps
    assert steps["w"].value == (1, 0)
    assert steps["support"].rule.minor is not unique


@pytest.mark.parametrize(("alphas", "verdict"), [([0, 0.5, 0.5, 0], "yes"), ([0, 1, 1, 0], "no"), ([0, 1, 0, 0], "no")])
def test_given_multipliers_are_checked(alphas, verdict):
    assert values(LINE | {"alphas": alphas}, "optimal") == [verdict]


def test_each_slack_has_its_meaning():
    found = values("svm/slack", *(f"position[{row}]" for row in "ABCDE"))
    assert found == ["outside the margin", "inside the margin", "misclassified", "on the margin", "on the boundary"]


def test_a_boundary_needs_no_table():
    keys = {"solver": "svm", "w": [3, 4], "b": -5, "query": {"P": [-1, 2], "Q": [0, 0]}}
    assert values(keys, "margin", "prediction[P]", "prediction[Q]") == [Rational(2, 5), "1", "-1"]


def test_without_b_the_bias_comes_first():
    assert values(LINE | {"w": [-2, 1]}, "w", "b") == [(1,), -2]


def test_rows_give_way_to_queries_of_the_same_name():
    assert values(LINE | {"query": [5, 0]}, "f[1]", "train/slack[1]") == [3, 0]


@pytest.mark.parametrize("kernel", [{}, {"kernel": "rbf", "gamma": 0.5}])
def test_a_long_table_agrees_with_the_oracle(kernel):
    keys = {"solver": "svm", "data": random_rows(Random(3), 40, 2, ["yes", "no"], 9), "c": 2} | kernel
    solution = worked(keys)
    checks.check_against_oracle(exercise_of(keys), solution, expect)
    assert float(solution.steps["dual"].value) == pytest.approx(float(solution.steps["objective"].value), rel=1e-12)


def test_it_is_a_learner_of_cv():
    keys = LINE | {"solver": "cv", "learner": {"solver": "svm", "c": 10}, "method": "leave-one-out"}
    assert values(keys, *(f"fold[{i}]/prediction[{i}]" for i in range(1, 5))) == ["-1", "-1", "-1", "1"]


def test_the_boundary_and_the_support_vectors_are_stated():
    solution = worked(LINE)
    assert "The boundary is x - 2 = 0." in Solution(solution).text()
    assert solution.answers[0].value == ("2", "3")


def test_each_of_several_machines_is_asked_for_before_its_score():
    keys = {"solver": "svm", "data": {"x": [0, 2, 6], "y": list("abc")}, "multiclass": "one-vs-one", "query": 5}
    asked = {step.id: step.value for step in questions(worked(keys))}
    assert (asked["w[b,c]"], asked["b[b,c]"]) == ((Rational(-1, 2),), 2)
    assert list(asked).index("b[b,c]") < list(asked).index("f[query,b,c]")
