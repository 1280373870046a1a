import pytest
from sympy import Rational

from mlstep.solvers.linear import logreg
from tests.helpers import as_floats, refusal, worked

TWO = {"solver": "logreg", "data": {"x": [1, 2, 5, 6], "y": ["no", "no", "yes", "yes"]}}


def test_the_known_sigmoid():
    steps = worked("logreg/given-weights").steps
    assert steps["z[query]"].value == Rational(14, 5)
    assert round(float(steps["output[query]"].value), 2) == 0.94
    assert steps["prediction[query]"].value == "1"


def test_a_probability_at_the_threshold_is_positive():
    assert worked({"solver": "logreg", "weights": [-2, 1], "query": 2}).steps["prediction[query]"].value == "1"


def test_a_confident_mistake_has_a_finite_loss():
    steps = worked({"solver": "logreg", "data": {"x": [500], "y": [0]}, "weights": [0, 1]}).steps
    assert float(steps["loss[final]"].value) == pytest.approx(500)


def test_saturated_sigmoids_keep_their_order():
    keys = {"solver": "logreg", "data": {"x": [1, 2, 3], "y": ["a", "b", "c"]}, "weights": [0, 200], "rate": 1}
    assert worked(keys | {"query": 1}).steps["prediction[query]"].value == "c"


def test_no_training_from_zeros_is_pointed_out():
    assert "Nothing is trained" in worked(TWO).warnings[0]


@pytest.mark.parametrize("labels", [["no", "no", "yes", "yes"], ["a", "a", "b", "c"]])
def test_confidence_is_the_probability_of_the_prediction(labels, monkeypatch):
    def predict_with_confidence(sheet, model):
        query = model.data.queries[0]
        sheet.answer(model.confidence(sheet, query, model.predict(sheet, query)))

    monkeypatch.setattr(logreg, "report", predict_with_confidence)
    steps = worked(TWO | {"data": {"x": [1, 2, 5, 6], "y": labels}, "rate": 0.1, "query": -3}).steps
    p = as_floats(steps["output[query]"].value)
    assert float(steps["confidence[query]"].value) == pytest.approx(p.max() if p.ndim else 1 - p)


def test_it_is_a_learner_for_cv():
    learner = {"solver": "logreg", "weights": [-3.5, 1], "rate": 0.1}
    assert worked(TWO | {"solver": "cv", "learner": learner, "method": "leave-one-out"}).steps["mean"].value == 1


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"epochs": 2}, "learning rate"),
        ({"data": {"x": [1, 2], "y": ["a", "a"]}}, "two classes"),
        ({"data": {"x": [1, 2], "y": ["a", "b"]}}, "positive class"),
        ({"data": {"x": [1, 2, 3], "y": [0.5, 1.5, 2.5]}}, "quantities"),
        ({"threshold": 2}, "probability"),
    ],
)
def test_bad_input(keys, said):
    assert said in refusal(TWO | keys).cause
