import numpy as np
import pytest
from sympy import sqrt

from tests.helpers import as_floats, refusal, worked
from tests.solvers.reading_results import changed, notes, results, results_with, texts

BASE = {"solver": "pca", "points": [[1, 2], [3, 6], [5, 10]]}


def of_matrix(matrix, **keys):
    return {"solver": "pca", "covariance_matrix": matrix, **keys}


def test_rows_on_a_line_are_rebuilt_from_one_component():
    found = results(changed(BASE, components=1))
    assert (found["covariance"], found["cost"]) == ((("4", "8"), ("8", "16")), "12")
    assert (found["eigenvalue[1]"], found["eigenvalue[2]"], found["explained[1]"]) == ("20", "0", "1")
    assert (found["reconstruction[3]"], len(found["projection[3]"]), len(found["component[2]"])) == (("5", "10"), 1, 2)


def test_the_characteristic_equation_is_written_out():
    assert results("pca/covariance")["polynomial"] == ("1", "-10", "27", "-18")
    assert "λ^3 - {c2}·λ^2 + {c1}·λ - {c0} = 0" in notes("pca/covariance")


def test_roots_of_linear_and_quadratic_factors_stay_exact():
    steps = worked(of_matrix([[2, 1, 0], [1, 2, 1], [0, 1, 2]])).steps
    assert [steps[f"eigenvalue[{i}]"].value for i in (1, 2, 3)] == [2 + sqrt(2), 2, 2 - sqrt(2)]


def test_a_diagonal_matrix_is_put_in_order():
    found = results(of_matrix([[1, 0], [0, 4]]))
    assert (found["component[1]"], found["component[2]"]) == (("0", "1"), ("1", "0"))


def test_equal_eigenvalues_get_components_at_right_angles():
    keys = of_matrix([[2, 1, 1], [1, 2, 1], [1, 1, 2]])
    u = as_floats([worked(keys).steps[f"component[{i}]"].value for i in (1, 2, 3)])
    assert u @ u.T == pytest.approx(np.eye(3))
    assert "eigenvalues are equal" in notes(keys)


def test_z_scores_turn_a_covariance_matrix_into_correlations():
    assert results(of_matrix([[4, 3], [3, 9]], scale="zscore"))["eigenvalue[1]"] == "3/2"


def test_a_query_without_data_is_taken_as_centred():
    solution = worked(of_matrix([[1, 0], [0, 4]], query=[3, 5], components=1))
    assert (texts(solution)["projection[query]"], texts(solution)["reconstruction[query]"]) == (("5",), ("0", "5"))
    assert "centred" in solution.warnings[0]


def test_a_matrix_that_no_data_has_is_pointed_out():
    assert "negative" in worked(of_matrix([[1, 2], [2, 1]])).warnings[0]


def test_rows_that_do_not_vary_have_no_shares():
    keys = changed(BASE, points=[[1, 2], [1, 2]])
    assert results(keys)["explained[1]"] == "undefined"
    assert "Nothing varies" in notes(keys)


def test_singular_values_are_squared_and_sorted():
    keys = {"solver": "pca", "singular_values": [1, 3]}
    assert results(keys)["explained[1]"] == "9/10"
    assert results_with(keys, slip="roots-for-variances")["explained[1]"] == "3/4"


@pytest.mark.parametrize(
    ("keys", "key", "words"),
    [
        ({"points": None}, "", "nothing to analyse"),
        ({"points": [[1, 2]]}, "data", "One row"),
        ({"components": 3}, "components", "only 2 components"),
        ({"points": [[1, 2], [1, 3]], "scale": "zscore"}, "scale", "does not vary"),
        ({"points": [list(range(13))] * 2}, "data", "13 features"),
        ({"points": None, "data": {"x": [1, 2], "f": ["p", "q"]}, "scale": "zscore"}, "", "not a number"),
        ({"points": None, "covariance_matrix": [[1, 2], [3, 4]]}, "covariance_matrix", "not symmetric"),
        ({"points": None, "covariance_matrix": [[1, 2]]}, "covariance_matrix", "square"),
        ({"points": None, "covariance_matrix": [[0, 0], [0, 1]], "scale": "zscore"}, "covariance_matrix", "above 0"),
        ({"points": None, "singular_values": [2, -1]}, "singular_values", "0 or more"),
    ],
)
def test_bad_input(keys, key, words):
    error = refusal(changed(BASE, **keys))
    assert words in error.cause
    assert error.at[:1] == ((key,) if key else ())


def test_the_coefficients_of_a_cubic_are_worked_out():
    matrix = [[4, 1, 2], [1, 3, -1], [2, -1, 5]]
    steps = worked({"solver": "pca", "covariance_matrix": matrix}).steps
    t, m, d = (float(steps[id_].value) for id_ in ("trace", "minors", "determinant"))
    assert [1, -t, m, -d] == pytest.approx(np.poly(matrix))
