"""The three ways in: a table, each round's predictions, or one error."""

from mlstep.engine import Sheet
from mlstep.problem import ProblemError, has_table
from mlstep.solvers.ensembles.adaboost.keys import Problem
from mlstep.solvers.ensembles.adaboost.stumps import from_data
from mlstep.solvers.ensembles.adaboost.summaries import from_error, from_predictions


def solve(sheet: Sheet, problem: Problem) -> None:
    if has_table(problem):
        from_data(sheet, problem)
    elif problem.was_given("predictions") or problem.was_given("actual"):
        from_predictions(sheet, problem)
    elif problem.error is not None:
        from_error(sheet, problem)
    else:
        cure = "Give 'data', or 'actual' with 'predictions', or 'error' with 'n'."
        raise ProblemError("There is nothing to boost.", cure, "data")
