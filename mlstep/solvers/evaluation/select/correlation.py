"""The filter for numbers: Pearson's correlation of each feature with the target."""

from typing import Any

from mlstep.engine import UNDEFINED, Rule, Sheet, Slip, Step
from mlstep.problem import Dataset, ProblemError, Row, positive_label
from mlstep.solvers.evaluation.select.keys import Problem
from mlstep.solvers.evaluation.select.ranking import keep_best
from mlstep.solvers.shared.scaling import MEAN as ANY_MEAN

MEAN = ANY_MEAN.but(id="mean[{column}]", symbol="μ({column})", title="Mean of {column}")
SQUARES = Rule(
    "ss[{column}]",
    "SS({column})",
    "sum((x - mu)^2)",
    "Sum of squared deviations of {column}",
    idea="Take the mean from each value, square, and add.",
)
PRODUCTS = Rule(
    "sp[{feature}]",
    "SP({feature})",
    "sum((x - mu_x) * (y - mu_y))",
    "Sum of products of deviations of {feature} and the target",
    idea="Multiply each row's two distances from the means, keeping their signs, and add.",
    where="x is the feature and y the target",
    slips=[Slip("means-not-subtracted", "sum(x * y)", "You multiplied the raw values. Take the means off first.")],
)
CORRELATION = Rule(
    "correlation[{feature}]",
    "r({feature})",
    "SP / sqrt(SS_x * SS_y)",
    "Correlation of {feature} with the target",
    idea="Scale the sum of products by both spreads, so that it lies from -1 to 1.",
    slips=[Slip("root-forgotten", "SP / (SS_x * SS_y)", "You left out the square root below the line.")],
)
SIZE = Rule("size[{feature}]", "|r({feature})|", "abs(r)", "Size of the correlation of {feature}", minor=True)
SIGNED = Slip("ranked-with-signs", None, "You ranked by the signed r. A strong negative one is just as useful.")


def as_numbers(sheet: Sheet, data: Dataset, column: str, positive: str | None = None) -> dict[Row, Any]:
    """A column's numbers, with two labels read as 1 and 0."""
    rows, labels = [row for row in data.rows if row.has(column)], data.values(column)
    if data.holds_numbers(column):
        return {row: row.number(column) for row in rows}
    if not 0 < len(labels) <= 2:
        cause = f"Correlation needs numbers or two labels, but column '{column}' has {len(labels)} labels."
        raise ProblemError(cause, "Use 'method: mutual-information', or leave the column out.", "data")
    one = positive_label(positive, labels, required=False) or labels[0]
    sheet.note("In {column}, {one} counts as 1 and the other label as 0.", column=column, one=one)
    return {row: int(row.label(column) == one) for row in rows}


def spread(sheet: Sheet, column: str, x: list[Any]) -> tuple[Step, Step]:
    mean = sheet.step(MEAN, column=column, x=x, n=len(x))
    return mean, sheet.step(SQUARES, column=column, x=x, mu=mean)


def by_correlation(sheet: Sheet, problem: Problem, data: Dataset) -> None:
    with sheet.section("The target", "Every feature is compared with how the target varies about its mean."):
        positive = None if data.holds_numbers(data.target) else problem.positive
        targets = as_numbers(sheet, data, data.target, positive)
        whole = spread(sheet, data.target, list(targets.values()))
    r, lines = {}, []
    with sheet.section("The features", "r is near 1 or -1 when a straight line fits, and near 0 when none does."):
        for feature in data.features:
            known = as_numbers(sheet, data, feature)
            x, y = list(known.values()), [targets[row] for row in known]
            # Rows that lack the feature are left out of the target's sums too.
            mu_y, SS_y = whole if len(y) == len(targets) else spread(sheet.within(f"with[{feature}]"), data.target, y)
            mu_x, SS_x = spread(sheet, feature, x)
            SP = sheet.step(PRODUCTS, feature=feature, x=x, y=y, mu_x=mu_x, mu_y=mu_y)
            r[feature] = sheet.step(CORRELATION, feature=feature, SP=SP, SS_x=SS_x, SS_y=SS_y)
            lines.append([feature, mu_x, SS_x, SP, r[feature]])
        sheet.table(["feature", "mean", "SS", "SP", "r"], lines)
        if any(step.value is UNDEFINED for step in r.values()):
            sheet.note("A column that never varies has no spread to divide by, so r is undefined and ranks last.")
    with sheet.section("Ranking", "The sign gives only the direction, so features are ranked by size."):
        sizes = {feature: sheet.step(SIZE, feature=feature, r=step) for feature, step in r.items()}
        sheet.answer(*r.values(), keep_best(sheet, problem.keep, {"|r|": r if sheet.slipped(SIGNED) else sizes}))
