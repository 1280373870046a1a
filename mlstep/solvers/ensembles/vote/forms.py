"""The two ways in: predictions, or error rates."""

from mlstep.engine import Sheet
from mlstep.problem import ProblemError
from mlstep.solvers.ensembles.vote.ballots import combine_predictions
from mlstep.solvers.ensembles.vote.independent import majority_error
from mlstep.solvers.ensembles.vote.keys import Problem


def solve(sheet: Sheet, problem: Problem) -> None:
    problem.only_one("predictions", "errors")
    if problem.predictions:
        combine_predictions(sheet, problem, problem.predictions)
    elif problem.errors:
        majority_error(sheet, problem, problem.errors)
    else:
        cure = "Give 'predictions', a row for each model, or 'errors', an error rate for each."
        raise ProblemError("There are no models to combine.", cure, "predictions")
