import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sympy import Rational

from mlstep.api import Solution
from mlstep.engine import UNDEFINED
from tests.helpers import refusal, worked

SUMMARY = {"solver": "lda", "means": {"a": [2, 0], "b": [0, 0]}, "covariance_matrix": [[2, 1], [1, 2]]}
COLLINEAR = {"solver": "lda", "data": {"u": [1, 2, 4, 6], "v": [2, 4, 8, 12], "y": list("aabb")}, "query": [1, 3]}


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"means": {"a": [1, 2]}}, "only the class"),
        ({"means": {"a": [1, 2], "b": [1]}}, "differ in length"),
        ({"covariance_matrix": [[1]]}, "must be 2 × 2"),
        ({"covariance_matrix": [[1, 0], [1, 1]]}, "symmetric"),
        ({"covariance_matrix": [[1, 2], [2, 1]]}, "negative"),
        ({"covariance": "per-class"}, "each class"),
        ({"priors": {"a": 0.5, "b": 0.2}}, "add up"),
        ({"priors": {"a": 1, "b": 0}}, "logarithm"),
        ({"direction": [1]}, "2 features"),
        ({"query": [1, 2, 3]}, "3 values"),
        ({"means": {"a": [1, 2], "b": [0, 0], "c": [3, 3]}, "l1": 1}, "two classes"),
    ],
)
def test_bad_input_is_refused(keys, words):
    assert words in refusal(SUMMARY | keys).cause


@pytest.mark.parametrize(
    "keys", [{}, {"covariance": "per-class"}, {"l1": 0.1, "data": {"u": [1, 2], "v": [1, 3], "y": ["a", "b"]}}]
)
def test_a_covariance_without_an_inverse_gives_no_prediction(keys):
    solution = worked(COLLINEAR | keys)
    assert solution.steps["prediction[query]"].value is UNDEFINED
    assert "undefined·" not in Solution(solution).text()


@pytest.mark.parametrize("keys", [{"shrinkage": 0.1}, {"covariance": "diagonal"}, {"l1": 1}])
def test_regularising_mends_collinear_columns(keys):
    assert worked(COLLINEAR | keys).steps["prediction[query]"].value == "a"


def test_a_sparse_objective_can_fall_for_ever():
    steps = worked(SUMMARY | {"covariance_matrix": [[1, 1], [1, 1]], "l1": 0.1}).steps
    assert steps["weights"].value == (UNDEFINED, UNDEFINED)


def test_sparse_weights_are_exact():
    assert worked("lda/sparse").steps["weights"].value == (Rational(3, 2), 0, -1)


def test_a_distant_query_keeps_its_posterior():
    steps = worked(SUMMARY | {"means": {"a": [2, 0], "b": [0, 0], "c": [0, 1]}, "query": [10**7, 0]}).steps
    assert (steps["prediction[query]"].value, float(steps["posterior[query,a]"].value)) == ("a", 1)


def test_the_quadratic_boundary_gives_the_log_odds():
    steps, x = worked("lda/quadratic").steps, np.array([6, 5])
    square, a, a_0, z = (
        np.array(steps[i].value, float) for i in ("quadratic", "weights", "intercept", "log_odds[query]")
    )
    assert x @ square @ x + a @ x + a_0 == pytest.approx(z)


def test_it_is_a_learner_of_cv():
    data = {"u": [1, 2, 3, 6, 5, 7, 8, 4], "v": [2, 1, 4, 3, 5, 4, 7, 2], "y": list("aaaabbbb")}
    steps = worked({"solver": "cv", "data": data, "learner": "lda", "method": "leave-one-out"}).steps
    called = cross_val_predict(LinearDiscriminantAnalysis(), np.c_[data["u"], data["v"]], data["y"], cv=LeaveOneOut())
    assert [steps[f"fold[{i}]/prediction[{i}]"].value for i in range(1, 9)] == list(called)


def test_the_boundary_is_written_out():
    # S^-1 (2, 0) = (4/3, -2/3), and the boundary passes through (1, 0).
    assert "The boundary is 4/3 · x1 - 2/3 · x2 - 4/3 = 0." in Solution(worked(SUMMARY)).text()


def test_the_inverse_names_the_matrix_that_was_inverted():
    assert "S_inv = S_shrunk^-1" in Solution(worked(SUMMARY | {"shrinkage": 0.5})).text()
