import pytest

from tests.helpers import refusal, worked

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
    ],
)
def test_bad_input(problem, words):
    assert words in refusal(problem).cause
