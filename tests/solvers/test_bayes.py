import pytest
from sympy import Rational

from mlstep.engine import UNDEFINED
from tests.helpers import refusal, worked

TEST = {
    "solver": "bayes",
    "priors": {"ill": 0.2},
    "likelihoods": {"ill": {"positive": 0.9, "negative": 0.1}, "well": {"positive": 0.3, "negative": 0.7}},
}


def steps(**keys):
    return {id_: step.value for id_, step in worked(TEST | keys).steps.items()}


def test_the_known_posterior_stays_but_costs_change_the_decision():
    for name, decision in (("bayes/disease", "ill"), ("bayes/costs", "well")):
        found = worked(name).steps
        assert found["posterior[positive,ill]"].value == Rational(199, 298)
        assert found["decision[positive]"].value == decision


def test_a_lone_observation_gets_its_opposite():
    found = steps(likelihoods={"ill": {"rash": 0.9}, "well": {"rash": 0.3}})
    assert found["evidence[not rash]"] == Rational(58, 100)


def test_an_observation_may_be_named_only_as_the_one_observed():
    found = steps(likelihoods={"ill": {"positive": 0.9}, "well": {"positive": 0.3}}, observed="negative")
    assert found["posterior[negative,ill]"] == Rational(1, 29)


def test_an_impossible_observation_is_undefined_and_adds_no_risk():
    found = steps(observed="blank")
    assert found["posterior[blank,ill]"] is found["decision[blank]"] is UNDEFINED
    assert found["risk"] == steps()["risk"]


def test_costs_left_out_are_those_of_zero_one_loss():
    assert steps(costs={"ill": {"well": 10}})["risk"] == Rational(24 + 20, 100)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"priors": {"ill": 0.2, "well": 0.7}}, "add up to 0.9"),
        ({"priors": {"ill": 0.2, "well": 0.7, "dead": 0.1}}, "no likelihoods for dead"),
        ({"likelihoods": {"ill": {"a": 0.7, "b": 0.6}, "well": {"a": 0.2, "c": 0.1}}}, "add up to 1.3"),
        ({"likelihoods": {"ill": {"a": 0.7}, "well": {"b": 0.2, "c": 0.1}}}, "leave out b and c"),
        ({"observed": "postive"}, "no observation 'postive'"),
        ({"costs": {"sick": {"well": 2}}}, "no class 'sick'"),
        ({"costs": {"ill": {"wel": 2}}}, "is not given"),
        ({"decisions": {"positive": "ill"}}, "on negative"),
        ({"decisions": {"positive": "ill", "negative": "fine"}}, "'fine'"),
    ],
)
def test_bad_input(keys, words):
    assert words in refusal(TEST | keys).cause
