import pytest

from mlstep.engine import INFINITY, UNDEFINED
from tests.helpers import refusal, worked

XOR = {"A": [0, 0, 1, 1], "B": [0, 1, 0, 1], "y": ["n", "y", "y", "n"]}
PLAIN = {"noise": [1, 2, 1, 2, 2, 1], "signal": [1, 9, 2, 8, 1, 9], "y": ["n", "y"] * 3}
SCORES = {"A": 0.7, "B": 0.6, "A, B": 0.7}


def steps_of(**keys):
    return worked({"solver": "select", **keys}).steps


def test_a_filter_sees_nothing_in_xor():
    steps = steps_of(data=XOR, keep=1)
    assert steps["mutual_information[A]"].value == steps["mutual_information[B]"].value == 0
    assert steps["selected"].tied == ("A", "B")


def test_an_empty_cell_adds_nothing():
    steps = steps_of(counts=[[2, 0], [0, 2]])
    assert (steps["pmi[X,1,2]"].value, steps["mutual_information[X]"].value) == (-INFINITY, 1)


def test_counts_may_be_named_and_an_empty_row_is_left_out():
    counts = {"p": {"u": 3, "v": 1}, "q": {"v": 4}, "r": {"u": 0}}
    named, bare = steps_of(counts=counts, method="chi-square"), steps_of(counts=[[3, 1], [0, 4]], method="chi-square")
    assert named["chi_square[X]"].value == bare["chi_square[X]"].value
    assert named["df[X]"].value == 1


def test_a_constant_column_has_no_correlation_and_ranks_last():
    steps = steps_of(data={"flat": [1, 1, 1], "x": [3, 2, None], "y": ["no", "yes", "no"]}, method="correlation")
    assert (steps["correlation[flat]"].value, steps["correlation[x]"].value) == (UNDEFINED, -1)
    assert steps["selected"].value == ("x", "flat")


@pytest.mark.parametrize("method", ["forward", "backward"])
def test_equal_scores_go_to_the_smaller_subset(method):
    steps = steps_of(scores=SCORES, method=method)
    assert (steps["selected"].value, steps["models"].value) == (("A",), 3)


def test_a_search_needs_only_the_scores_that_it_visits():
    steps = steps_of(scores={"A": 0.5, "B": 0.7, "C": 0.6, "B, A": 0.8, "B, C": 0.75})
    assert (steps["selected"].value, steps["models"].value) == (("B", "A"), 5)


@pytest.mark.parametrize(
    "keys",
    [
        {"method": "forward", "learner": {"solver": "knn", "k": 1}, "folds": 3},
        {"method": "backward", "learner": "tree", "folds": 3},
        {"method": "rfe", "learner": {"solver": "logreg", "rate": 0.1}},
        {"method": "rfe", "learner": {"solver": "softmax", "rate": 0.1}},
        {"method": "rfe", "learner": "tree"},
        {"method": "importance"},
        {"method": "importance", "learner": {"solver": "forest", "max_features": 2}, "keep": 1},
    ],
)
def test_real_learners_find_the_signal(keys):
    assert steps_of(data=PLAIN, **keys)["selected"].value == ("signal",)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({}, "no table"),
        ({"data": XOR, "keep": 3}, "2 features"),
        ({"data": XOR, "counts": [[1, 2]]}, "Both"),
        ({"data": XOR, "method": "forward"}, "needs a learner"),
        ({"data": XOR, "method": "lasso"}, "needs a penalty"),
        ({"data": XOR, "method": "lasso", "learner": "tree"}, "no 'l1'"),
        ({"data": XOR, "method": "rfe", "learner": "knn"}, "no weights"),
        ({"data": XOR, "method": "rfe", "learner": {"solver": "tree", "features": ["A"]}}, "its own features"),
        ({"data": {"A": ["p", "q", "r"], "y": [1, 2, 3]}, "method": "correlation"}, "3 labels"),
        ({"counts": [[0, 0], [0, 0]]}, "Every count"),
        ({"counts": [[1, 2], [3]]}, "row 2 has 1 entry"),
        ({"counts": [[1, -2]]}, "0 or more"),
        ({"counts": [1, 2]}, "two classes"),
        ({"counts": [[1, 2]], "method": "correlation"}, "cannot work"),
        ({"scores": {"A": 1, "B": 2}, "keep": 2}, "score of A, B"),
        ({"scores": {"A, B": 1, "B, A": 2}}, "twice"),
    ],
)
def test_bad_input(keys, said):
    assert said in refusal({"solver": "select", **keys}).cause


def test_one_letter_features_may_be_run_together():
    assert steps_of(scores={"A": 0.7, "B": 0.6, "AB": 0.8})["selected"].value == ("A", "B")
    assert steps_of(scores={"A": 0.7, "AB": 0.8, "A, AB": 0.9})["selected"].value == ("AB", "A")
