"""The errors of predicted numbers."""

from collections.abc import Sequence

from mlstep.engine import UNDEFINED, Num, Rule, Sheet, Slip
from mlstep.engine.figures import Curve, Plot, Points
from mlstep.problem.types import numbered
from mlstep.solvers.shared.learner import MSE, SQUARED_ERROR
from mlstep.solvers.shared.plots import in_plane

ERROR = Rule("error[{row}]", "e({row})", "y - prediction", "Error on row {row}", minor=True)
ABSOLUTE = Rule("absolute_error[{row}]", "|e({row})|", "abs(e_row)", "Absolute error on row {row}", minor=True)
SSE = Rule("sse", "SSE", "sum(squared_error)", "Sum of squared errors", idea="Add the squared errors.")
SAE = Rule("sae", "SAE", "sum(absolute_error)", "Sum of absolute errors", minor=True)
MEAN_SQUARE = MSE.but(
    formula="SSE / n",
    slips=[
        Slip("sum-for-mean", "SSE", "That is the sum of the squared errors. Divide it by {n}."),
        Slip("n-against-n-minus-1", "SSE / (n - 1)", "You divided by n - 1. A mean divides by all {n}."),
    ],
)
RMSE = Rule(
    "rmse",
    "RMSE",
    "sqrt(MSE)",
    "Root mean squared error",
    idea="Take the root of the MSE, which brings back the units of the target.",
    slips=[Slip("root-before-mean", "sqrt(MSE * n) / n", "You divided by n after the root. Divide first.")],
)
MAE = Rule(
    "mae",
    "MAE",
    "sum(absolute_error) / n",
    "Mean absolute error",
    idea="Average the sizes of the errors, without their signs.",
    slips=[Slip("signs-kept", "sum(error) / n", "You kept the signs, so errors cancelled. Drop the signs first.")],
)
MEAN = Rule("mean", "mean", "sum(y) / n", "Mean of the actual values", idea="Average the actual values.")
SST = Rule(
    "sst",
    "SST",
    "sum((y - mean)^2)",
    "Total sum of squares",
    idea="Add the squared errors of a model that always predicts the mean of the actual values.",
)
R2 = Rule(
    "r2",
    "R^2",
    "1 - SSE / SST",
    "R squared",
    idea="It is the share of the mean's squared error that the model does away with.",
    slips=[Slip("unexplained-share", "SSE / SST", "That is the share left unexplained. Take it from 1.")],
)


def draw(actual: Sequence[Num], predicted: Sequence[Num]) -> Plot:
    at = [in_plane(pair) for pair in zip(actual, predicted, strict=True)]
    points = Points("", at, numbered(len(at)))
    perfect = Curve("no error", [(end(at)[0],) * 2 for end in (min, max)], dashed=True)
    return Plot("Predicted against actual", "actual", "predicted", (points, perfect), square=True)


def numeric_errors(sheet: Sheet, actual: Sequence[Num], predicted: Sequence[Num]) -> None:
    n, rows = len(actual), [(str(i), y, p) for i, (y, p) in enumerate(zip(actual, predicted, strict=True), 1)]
    with sheet.section("Errors", "Errors of opposite sign must not cancel, so square them or drop the sign."):
        errors = [sheet.step(ERROR, row=name, y=y, prediction=p) for name, y, p in rows]
        sizes = [sheet.step(ABSOLUTE, row=i, e_row=e) for i, e in enumerate(errors, 1)]
        squares = [sheet.step(SQUARED_ERROR, row=name, y=y, prediction=p) for name, y, p in rows]
        lines = [[*row, *found] for row, *found in zip(rows, errors, sizes, squares, strict=True)]
        sheet.table(["row", "actual", "predicted", "error", "absolute", "squared"], lines)
    with sheet.section("Averages", "Squaring makes large errors count for more in MSE and RMSE than in MAE."):
        sse = sheet.step(SSE, squared_error=squares)
        mse = sheet.step(MEAN_SQUARE, SSE=sse, n=n)
        sheet.step(SAE, absolute_error=sizes)
        sheet.answer(mse, sheet.step(RMSE, MSE=mse, n=n), sheet.step(MAE, absolute_error=sizes, error=errors, n=n))
    with sheet.section("R squared", "It sets the model against always predicting the mean."):
        r2 = sheet.step(R2, SSE=sse, SST=sheet.step(SST, y=actual, mean=sheet.step(MEAN, y=actual, n=n)))
        sheet.answer(r2)
        if r2.value is UNDEFINED:
            sheet.note("The actual values are all the same, so there is no variation to explain.")
        elif r2.value < 0:
            sheet.note("R^2 is negative: the model does worse than always predicting the mean.")
    sheet.plot(lambda: draw(actual, predicted))
