import pytest

from tests.helpers import as_floats, refusal, worked

NETWORK = {"solver": "rnn", "inputs": [1, 2], "wx": [[0.5], [0.1]], "wh": [[0.1, 0.2], [0.3, 0.4]]}
SOFTMAX = {"output": {"weights": [[1, 0], [0, 1], [1, 1]], "activation": "softmax"}}


def test_the_gradient_vanishes():
    steps = worked("rnn/vanishing").steps
    sizes = as_floats([steps[f"size[{t}]"].value for t in range(1, 7)])
    assert all(sizes[:-1] <= 0.4 * sizes[1:])
    assert sizes[0] < sizes[-1] / 100


def test_a_linear_gradient_explodes_and_stays_exact():
    keys = {"inputs": [1, 0, 0, 0], "wx": 1, "wh": 3, "activation": "linear", "expected": 26}
    steps = worked({"solver": "rnn"} | keys).steps
    assert [steps[f"state_gradient[{t}]"].value for t in (4, 3, 2, 1)] == [(1,), (3,), (9,), (27,)]
    assert steps["gradient[wh]"].value == ((27,),)


def test_a_flat_target_for_several_outputs_belongs_to_the_last_step():
    flat, nested = (worked(NETWORK | SOFTMAX | {"expected": y}).steps for y in ([0, 1, 0], [[0, 1, 0]]))
    assert flat["loss"].value == nested["loss[2]"].value


def test_step_units_stop_at_the_loss():
    steps = worked(NETWORK | {"activation": "step", "expected": [[0, 1]]}).steps
    assert list(steps)[-1] == "loss"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"wx": [[0.5, 0.1]]}, "transpose would fit"),
        ({"wh": [[0.5, 0.1]]}, "'wh' is 1 × 2, but must be 2 × 2"),
        ({"h0": [1, 2, 3]}, "'h0' has 3 entries"),
        ({"bias": [1, 2, 3]}, "'bias' has 3 entries"),
        ({"inputs": [[1], [1, 2]]}, "row 2 has 2 entries"),
        ({"inputs": []}, "empty"),
        ({"expected": [[1, 2, 3]]}, "must be 1 × 2"),
        ({"expected": [[1, 2]] * 3}, "only 2 steps"),
        ({"output": {"weights": [[1]]}}, "must be 1 × 2"),
        (SOFTMAX | {"expected": [[1, 1, 0]]}, "add up to 2"),
        (SOFTMAX | {"expected": [[2, -1, 0]]}, "negative"),
        ({"inputs": [1] * 9000}, "limit"),
    ],
)
def test_bad_input(change, words):
    assert words in str(refusal(NETWORK | change))


def test_every_gradient_is_an_answer():
    answers = {step.id for step in worked("rnn/next-letter").answers}
    assert answers >= {f"gradient[{name}]" for name in ("wx", "wh", "bias", "output_weights", "output_bias")}
