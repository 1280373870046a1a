import pytest

from tests.helpers import refusal, worked

GATES = {name: {"wx": 0, "wh": 0} for name in ("input_gate", "forget_gate", "output_gate", "candidate")}
CELL = {"solver": "lstm", "inputs": [1, 2], "c0": 8} | GATES


def test_one_cell_is_kept_and_the_other_overwritten():
    kept, overwritten = worked("lstm/keep-and-wipe").steps["c[1]"].value
    assert abs(kept - 1.5) < 0.05
    assert overwritten < 0


def test_a_forget_gate_at_one_half_halves_the_cell_exactly():
    assert worked(CELL).steps["c[2]"].value == (2,)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"c0": [1, 2]}, "'c0' has 2 entries"),
        ({"inputs": [[1, 2]]}, "each step has 2 inputs"),
        ({"output_gate": [1, 2]}, "keys are wanted"),
        ({"inputs": [1] * 5000}, "limit"),
    ],
)
def test_bad_input(change, words):
    assert words in refusal(CELL | change).cause
