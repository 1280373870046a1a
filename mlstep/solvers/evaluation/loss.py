"""How wrong predictions are: MSE, RMSE, MAE and R^2 for numbers, and cross-entropy for probabilities."""

from collections.abc import Sequence
from random import Random
from typing import Any

from mlstep.engine import INFINITY, UNDEFINED, Num, Rule, Sheet, Slip, Step, compare, make_table
from mlstep.engine.figures import Curve, Plot, Points
from mlstep.errors import counted
from mlstep.problem import BaseProblem, ProblemError, checked, key, one_of, setting
from mlstep.problem.types import (
    Label,
    Labels,
    LogBase,
    Many,
    Names,
    Probability,
    Rows,
    Vector,
    same_length,
    sums_to_one,
)
from mlstep.solvers.evaluation.outcomes import one_spelling, positives
from mlstep.solvers.shared.learner import MSE, SQUARED_ERROR
from mlstep.solvers.shared.plots import in_plane
from mlstep.solvers.shared.stories import Level


class Problem(BaseProblem):
    actual: Any = key(None, "The true numbers; with probabilities, the true classes or one-hot rows.")
    predicted: Vector | None = key(None, "The predicted numbers.")
    probabilities: Any = key(
        None, "For each instance, the probability of the positive class, or a row for all classes."
    )
    classes: Names | None = key(None, "The classes, in the order of a row of probabilities.")
    positive: Label | None = key(None, "The class that a single probability is of.")
    log_base: LogBase = setting("e", "The base of the logarithm in cross-entropy.")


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
ODDS = Rule(
    "odds[{row}]",
    "odds({row})",
    "p / (1 - p)",
    "Odds for row {row}",
    idea="Odds divide the probability that it is so by the probability that it is not.",
    slips=[Slip("odds-against", "(1 - p) / p", "Those are the odds against. Put p above the line.")],
)
LOG_ODDS = Rule("log_odds[{row}]", "log-odds({row})", "ln(odds)", "Log-odds for row {row}", minor=True)
TRUE_SHARE = Rule("p_true[{row}]", "p_true({row})", "y @ p", "Probability of the true class of row {row}", minor=True)
WRONG_BASE = "You used the wrong logarithm: see 'log_base' in the conventions."
BINARY = Rule(
    "loss[{row}]",
    "L({row})",
    "-(y * log(p) + (1 - y) * log(1 - p))",
    "Cross-entropy of row {row}",
    idea="Take minus the logarithm of the probability that was given to the true class.",
    where="y is 1 for the positive class, else 0",
    slips=[
        Slip("negatives-as-positives", "-log(p)", "You used p for a negative row. Its true class has 1 - p."),
        Slip("wrong-base", "-(y * other(p) + (1 - y) * other(1 - p))", WRONG_BASE),
    ],
)
CATEGORICAL = BINARY.but(
    formula="-log(p_true)",
    where="p_true is the probability given to the true class",
    slips=[
        Slip("largest-probability-used", "-log(max(p))", "You used the largest probability. Use the true class's."),
        Slip("wrong-base", "-other(p_true)", WRONG_BASE),
    ],
)
SOFT = BINARY.but(
    formula="-sum(y * log(p))",
    idea="Weight the logarithm of each class's probability by its true share, add, and change the sign.",
    where="y holds the true shares of the classes",
    slips=[Slip("wrong-base", "-sum(y * other(p))", WRONG_BASE)],
)
TOTAL = Rule("total_loss", "total", "sum(L)", "Total cross-entropy", idea="Add the losses of the rows.")
CROSS_ENTROPY = Rule(
    "cross_entropy",
    "cross-entropy",
    "total / n",
    "Mean cross-entropy",
    idea="Average the losses of the rows.",
    slips=[Slip("sum-for-mean", "total", "That is the total. Divide it by {n}.")],
)
_LOGARITHMS = {"e": ("ln", "log2"), "2": ("log2", "ln"), "10": ("log10", "ln")}


def numeric_errors(sheet: Sheet, actual: Sequence[Num], predicted: Sequence[Num]) -> None:
    same_length("predicted", predicted, "entries in 'actual'", n := len(actual))
    sheet.foresee(3 * n, "actual", "Give fewer values.")
    sheet.question("Find the MSE, RMSE, MAE and R^2 of the predictions.")
    rows = [(str(i), y, p) for i, (y, p) in enumerate(zip(actual, predicted, strict=True), 1)]
    show(sheet, ["row", "actual", "predicted"], rows, "predicted")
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

    def plot() -> Plot:
        at = [in_plane(row[1:]) for row in rows]
        layers: list[Points | Curve] = [
            Points("", at, [row[0] for row in rows]),
            Curve("no error", [(f(at)[0],) * 2 for f in (min, max)], True),
        ]
        return Plot("Predicted against actual", "actual", "predicted", layers, square=True)

    sheet.plot(plot)


def show(sheet: Sheet, header: Sequence[str], rows: Any, other: str) -> None:
    """One table in the statement, in place of 'actual' and another key."""
    sheet.given("actual", make_table(header, rows))
    sheet.given(other)


def odds(sheet: Sheet, probabilities: Sequence[Any], of: str) -> list[Step]:
    with sheet.section("Odds", f"Odds say how many times likelier {of} is than not."):
        rule = ODDS.but(title=f"Odds of {of} for row {{row}}")
        found = [
            sheet.found(rule.but(formula=None, slips=()), INFINITY, row=i, uses=p, because="p is 1")
            if compare(p, 1) == 0
            else sheet.step(rule, row=i, p=p)
            for i, p in enumerate(probabilities, 1)
        ]
        logs = [sheet.step(LOG_ODDS, row=i, odds=x) for i, x in enumerate(found, 1)]
        names = map(str, range(1, len(found) + 1))
        sheet.table(["row", "p", "odds", "ln(odds)"], zip(names, probabilities, found, logs, strict=True))
    return found


def cross_entropy(sheet: Sheet, problem: Problem, rule: Rule, truths: Sequence[Any], rows: Sequence[Any]) -> None:
    """`rows` holds the inputs of each row's loss, and `truths` what to show as its actual class."""
    log, other = _LOGARITHMS[problem.log_base]
    rule = rule.using(log=log, other=other)
    with sheet.section("Cross-entropy", "The less probability the true class was given, the larger the loss."):
        losses = [sheet.step(rule, row=i, **inputs) for i, inputs in enumerate(rows, 1)]
        shown = zip(truths, rows, losses, strict=True)
        lines = [[str(i), y, inputs.get("p_true", inputs["p"]), loss] for i, (y, inputs, loss) in enumerate(shown, 1)]
        sheet.table(["row", "actual", "p_true" if "p_true" in rows[0] else "p", "loss"], lines)
        if any(loss.value is INFINITY for loss in losses):
            sheet.note("A true class was given probability 0, so the loss is infinite. Software clips p to avoid this.")
        total = sheet.step(TOTAL, L=losses)
        sheet.answer(total, sheet.step(CROSS_ENTROPY, total=total, n=len(losses)))


def binary(sheet: Sheet, problem: Problem, probabilities: Sequence[Num]) -> None:
    if problem.actual is None:
        sheet.question("Find the odds that each probability stands for.")
        sheet.answer(*odds(sheet, probabilities, "the positive class"))
        return
    actual = checked(Labels, problem.actual, "actual")
    same_length("probabilities", probabilities, "entries in 'actual'", len(actual))
    is_positive = positives(sheet, actual, problem.positive)
    if len(actual) > 1 and sum(probabilities) == 1 and sum(is_positive) == 1 and set(actual) == {"0", "1"}:
        sheet.note("Each entry is taken as an instance. For one instance with a one-hot label, write [[...]] for both.")
    sheet.question("Find the odds, and the binary cross-entropy of the predictions.")
    names = map(str, range(1, len(actual) + 1))
    show(sheet, ["row", "actual", "p(positive)"], zip(names, actual, probabilities, strict=True), "probabilities")
    odds(sheet, probabilities, "the positive class")
    rows = [{"y": int(y), "p": p} for y, p in zip(is_positive, probabilities, strict=True)]
    cross_entropy(sheet, problem, BINARY, actual, rows)


def column_classes(problem: Problem, actual: Sequence[str], width: int) -> Sequence[str]:
    """As listed; or numbered, from 0 if that is among them; or in order of first appearance."""
    if problem.classes:
        same_length("classes", problem.classes, "probabilities in a row", width)
        return problem.classes
    seen = list(dict.fromkeys(one_spelling(actual)))
    numbered = [str(i + ("0" not in seen)) for i in range(width)]
    if set(seen) <= set(numbered) and (len(seen) == width or {"0", str(width)} & set(seen) or width > 2):
        return numbered
    if len(seen) != width:
        cause = f"A row has {counted(width, 'probability', 'probabilities')}, but it is not clear of which classes."
        raise ProblemError(cause, "Add 'classes', in the order of the columns.", "probabilities")
    return seen


def categorical(sheet: Sheet, problem: Problem, probabilities: Sequence[Sequence[Num]]) -> None:
    width = len(probabilities[0])
    if problem.actual is None:
        raise ProblemError("Cross-entropy needs the true classes.", "Add 'actual'.", "probabilities")
    if is_nested(problem.actual) or (len(probabilities) == 1 and len(checked(Labels, problem.actual, "actual")) > 1):
        targets = checked(
            Rows[Probability], problem.actual if is_nested(problem.actual) else [problem.actual], "actual"
        )
        same_length("actual", targets[0], "probabilities in a row", width)
        classes = column_classes(problem, [str(i + 1) for i in range(width)], width)
        truths = [classes[y.index(1)] if 1 in y else y for y in targets]
        for i, y in enumerate(targets):
            sums_to_one(y, f"The true shares in row {i + 1}", ("actual", i))
    else:
        actual = checked(Labels, problem.actual, "actual")
        classes = column_classes(problem, actual, width)
        truths = [one_of(label, classes, "class", "actual") for label in actual]
        targets = [[int(c == truth) for c in classes] for truth in truths]
    same_length("probabilities", probabilities, "instances in 'actual'", len(truths))
    for i, p in enumerate(probabilities):
        sums_to_one(p, f"The probabilities in row {i + 1}", ("probabilities", i))
    sheet.question("Find the categorical cross-entropy of the predictions.")
    lines = [[str(i), y, *p] for i, (y, p) in enumerate(zip(truths, probabilities, strict=True), 1)]
    show(sheet, ["row", "actual", *(f"p({c})" for c in classes)], lines, "probabilities")
    sheet.given("classes")
    rows: list[dict[str, Any]] = [{"y": y, "p": p} for y, p in zip(targets, probabilities, strict=True)]
    if one_hot := all(isinstance(truth, str) for truth in truths):
        rows = [inputs | {"p_true": sheet.step(TRUE_SHARE, row=i, **inputs)} for i, inputs in enumerate(rows, 1)]
        odds(sheet, [inputs["p_true"] for inputs in rows], "the true class")
    cross_entropy(sheet, problem, CATEGORICAL if one_hot else SOFT, truths, rows)


def is_nested(given: Any) -> bool:
    """Whether a key holds rows, as lists or as pasted lines."""
    if isinstance(given, str):
        return "\n" in given.strip()
    return isinstance(given, list) and any(isinstance(entry, list) for entry in given)


def solve(sheet: Sheet, problem: Problem) -> None:
    if problem.predicted and problem.probabilities is not None:
        raise ProblemError("Both 'predicted' and 'probabilities' are given.", "Keep one of them.", "probabilities")
    if problem.predicted and problem.actual is not None:
        numeric_errors(sheet, checked(Vector, problem.actual, "actual"), problem.predicted)
        return
    if problem.probabilities is None:
        cure = "Give 'actual' with 'predicted' or with 'probabilities'."
        raise ProblemError("There are no predictions to score against the truth.", cure, "actual")
    if is_nested(problem.probabilities):
        rows = checked(Rows[Probability], problem.probabilities, "probabilities")
    else:
        flat = checked(Many[Probability], problem.probabilities, "probabilities")
        one_instance = problem.actual is not None and len(checked(Labels, problem.actual, "actual")) == 1
        rows = [flat] if one_instance else [(p,) for p in flat]
    sheet.foresee(4 * len(rows), "probabilities", "Give fewer rows.", len(rows) * len(rows[0]))
    if len(rows[0]) == 1:
        binary(sheet, problem, [p for (p,) in rows])
    else:
        categorical(sheet, problem, rows)


def propose(rng: Random, level: Level) -> dict[str, Any]:
    if level == "easy" or (level == "exam" and rng.random() < 0.5):
        n = 4 if level == "easy" else 5
        actual = rng.sample(range(8, 25), n)
        actual[-1] += -sum(actual) % n  # a whole mean
        errors = rng.sample([-3, -2, -1, 1, 2, 4], n)
        title = rng.choice(["Forecasts of the noon temperature", "Delivery times in minutes", "Loaves sold each hour"])
        return {"title": title, "actual": actual, "predicted": [y + e for y, e in zip(actual, errors, strict=True)]}
    if level == "exam":
        chances = [p / 10 for p in rng.sample([1, 2, 3, 4, 6, 7, 8, 9], 4)]
        return {"title": "Will it rain?", "actual": rng.sample(["yes", "no"] * 2, 4), "probabilities": chances}
    classes = ["bus", "bike", "car"]
    shares = rng.sample([(1, 2, 7), (1, 3, 6), (2, 3, 5), (1, 4, 5), (1, 1, 8)], 4)
    rows = [[p / 10 for p in rng.sample(row, 3)] for row in shares]
    return {
        "title": "What is on the road?",
        "classes": classes,
        "actual": rng.choices(classes, k=4),
        "probabilities": rows,
    }
