"""The one test for every solver, found through the catalogue."""

from importlib import import_module
from random import Random

import pytest

from mlstep import catalogue
from mlstep.solvers.shared.stories import LEVELS
from mlstep.solving import run
from mlstep.tutor.fresh import generate
from tests import checks
from tests.helpers import exercise_of

every_solver = pytest.mark.parametrize("solver", catalogue.TOPIC_OF)


def oracle(solver):
    """A module with `expect(problem) -> {id: value}`, `random_problem(rng) -> keys` and, if not 40, `SEEDS`."""
    return import_module(f"tests.oracles.{solver}")


@pytest.mark.parametrize("name", catalogue.bundled())
def test_bundled_problem(name):
    checks.check_everything(exercise_of(name), oracle(name.partition("/")[0]).expect)


@every_solver
@pytest.mark.parametrize("level", LEVELS)
def test_generated_problem(solver, level):
    fresh = generate(solver, 1, level)
    checks.check_everything(fresh.exercise, oracle(solver).expect)
    assert generate(solver, 1, level).text == fresh.text != generate(solver, 2, level).text


@every_solver
def test_random_problems_agree_with_the_oracle(solver):
    module = oracle(solver)
    for seed in range(getattr(module, "SEEDS", 40)):
        keys = {"solver": solver, **module.random_problem(Random(seed))}
        exercise = exercise_of(keys)
        try:
            solution = run(exercise)
            checks.check_against_oracle(exercise, solution, module.expect)
            if seed < 5:
                checks.check_working(solution)
                checks.check_words(solution)
                checks.check_formats(exercise, solution)
        except Exception as error:
            error.add_note(f"seed {seed}: {keys}")
            raise


@every_solver
def test_it_has_two_problems_and_two_slips_that_show(solver):
    exercises = [exercise_of(name) for name in catalogue.bundled(solver)]
    assert len(exercises) >= 2
    found = set()
    for exercise in exercises:
        if len(found) < 2:
            found |= checks.slips_with_effect(exercise, run(exercise))
    assert len(found) >= 2
