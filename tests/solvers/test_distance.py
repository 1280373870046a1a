import pytest
from sympy import sqrt

from mlstep.engine import UNDEFINED
from mlstep.engine.solution import Note
from tests.helpers import refusal, worked


def test_the_known_cosine():
    assert worked("distance/cosine").steps["similarity[A,B]"].value == 11 / (5 * sqrt(5))


@pytest.mark.parametrize(
    ("points", "metric", "words"),
    [
        ([[0, 0], [1, 2]], "cosine", "no angle"),
        ([[0, 0], [0, 0]], "jaccard", "0/0"),
        ([[1, None], [None, 2]], "euclidean", "no feature that both have"),
        ([[1, None], [None, 2]], "cosine", "no feature that both have"),
    ],
)
def test_an_undefined_distance_says_why(points, metric, words):
    solution = worked({"solver": "distance", "points": points, "metric": metric})
    assert solution.steps["distance[1,2]"].value is UNDEFINED
    assert any(words in node.text for node in solution.body.walk() if isinstance(node, Note))


def test_queries_keep_their_ids_beside_rows_of_the_same_names():
    points, query = [[3, 4, None], [4, 3, 1]], [[3, None, 4], [1, 1, 1]]
    steps = worked({"solver": "distance", "points": points, "query": query, "metric": "cosine"}).steps
    assert steps["distance[1,1]"].value == 0
    assert steps["train/dot[1,2]"].value == 24


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"points": [[1, 2]]}, "needs two rows"),
        ({"points": [1, 2], "metric": "minkowski"}, "needs its power"),
        ({"points": [1, 2], "metric": "jaccard"}, "0s and 1s"),
        ({"data": {"colour": ["red", "blue"]}}, "holds labels"),
        ({"points": list(range(400))}, "limit"),
    ],
)
def test_bad_input(keys, words):
    assert words in refusal({"solver": "distance", **keys}).cause
