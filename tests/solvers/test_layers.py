import pytest

from tests.helpers import refusal, worked
from tests.solvers.reading_results import results, results_with

IMAGE = [8, 8, 3]


def network(shape, *layers):
    return {"solver": "layers", "input": shape, "layers": list(layers)}


@pytest.mark.parametrize(("bias", "total"), [(False, 72), (True, 84), ("double", 96)])
def test_the_biases_of_a_gru(bias, total):
    assert worked(network(2, {"type": "gru", "units": 4, "bias": bias})).steps["total"].value == total


def test_a_conv_layer_has_as_many_parameters_on_a_larger_image():
    layer = {"type": "conv", "filters": 4, "size": 3}
    assert [worked(network([n, n, 3], layer)).steps["total"].value for n in (8, 800)] == [112, 112]


def test_a_key_that_the_layer_does_not_use_gets_a_warning():
    assert "'filters' is not used" in worked(network(IMAGE, {"type": "pool", "size": 2, "filters": 3})).warnings[0]


def test_a_window_too_large_is_refused_at_its_layer():
    error = refusal("solver: layers\ninput: [4, 4, 1]\nlayers:\n- {type: pool, size: 2}\n- {type: pool, size: 3}\n")
    assert "only 2 × 2" in error.cause and error.place.line == 5


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        (network([8, 8], {"type": "flatten"}), "2 numbers"),
        (network(8), "empty"),
        (network(8, {"units": 2}), "'type' is missing"),
        (network(8, {"type": "dense"}), "no 'units'"),
        (network(8, {"type": "dense", "units": 2, "bias": "double"}), "recurrent"),
        (network(8, {"type": "conv", "filters": 2, "size": 3}), "needs an image"),
        (network(IMAGE, {"type": "conv", "size": 3}), "no 'filters'"),
        (network(IMAGE, {"type": "pool"}), "no 'size'"),
        (network(IMAGE, {"type": "lstm", "units": 2}), "needs a vector"),
        (network(8, {"type": "dense", "units": 2}, {"type": "embedding", "units": 2}), "cannot follow"),
    ],
)
def test_bad_input(problem, words):
    assert words in refusal(problem).cause


def test_sides_may_be_written_with_crosses():
    steps = worked(network("28 × 20 × 3", {"type": "conv", "filters": 2, "size": "5x3"})).steps
    assert (steps["shape[1]"].value, steps["total"].value) == ((24, 18, 2), (15 * 3 + 1) * 2)


def test_rounding_the_side_up_is_a_slip():
    problem = network([7, 7, 1], {"type": "pool", "size": 2})
    assert (results(problem)["height[1]"], results_with(problem, slip="rounded-up")["height[1]"]) == ("3", "4")
