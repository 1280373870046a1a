"""Least squares and ridge in closed form."""

from typing import Any

from mlstep.engine import UNDEFINED, Rule, Sheet, Slip, Step
from mlstep.solvers.linear.descent import FINAL
from mlstep.solvers.linear.objective import BIAS_PENALISED, Objective

GRAM = Rule(
    "xtx",
    "X'X",
    "X' @ X",
    "The matrix X'X",
    idea="Each entry multiplies two columns of X, row by row, and adds.",
    where="each row of X is a row's inputs, any bias input first",
)
MOMENT = Rule("xty", "b", "X' @ y", "The vector X'y", idea="Multiply each column of X by y, row by row, and add.")
DIAGONAL = Rule(
    "ridge_diagonal[{feature}]",
    "A[{feature}, {feature}]",
    "entry + penalty",
    "Diagonal entry for {feature} with the ridge penalty",
    idea="Add the penalty to this feature's entry on the diagonal of X'X.",
    where="entry is on the diagonal of X'X",
)
RIDGE = Rule(
    "ridge_matrix",
    "A",
    None,
    "X'X with the ridge penalty",
    idea="Add the penalty down the diagonal, but not for the bias.",
)
PENALISED_TOO = Slip("bias-penalised", None, BIAS_PENALISED)
DETERMINANT = Rule(
    "determinant",
    "|A|",
    "det(A)",
    "Determinant of the matrix A to invert",
    idea="For 2 × 2 it is ad - bc; for a larger matrix, expand along a row.",
)
EXPANDED = DETERMINANT.but(
    formula="A_11 * (A_22 * A_33 - A_23^2) - A_12 * (A_12 * A_33 - A_23 * A_13) + A_13 * (A_12 * A_23 - A_22 * A_13)",
    where="A is symmetric",
)
INVERSE = Rule(
    "inverse",
    "B",
    "inverse(A)",
    "Inverse of the matrix A",
    idea="Divide the adjugate by the determinant. For 2 × 2, swap the diagonal and negate the other two.",
    where="the inverse is the matrix of cofactors divided by |A|",
    slips=[Slip("determinant-forgotten", "inverse(A) * det(A)", "That is the adjugate. Divide by the determinant.")],
)
SOLUTION = FINAL.but(
    formula="B @ b",
    idea="Multiply the inverse by X'y.",
    slips=[Slip("not-inverted", "A @ b", "You multiplied X'y by the matrix itself. Use its inverse.")],
)


def against_sse(objective: Objective, size: str) -> str:
    """A formula for the penalty that does beside the plain sum of squares what `size` does beside the loss."""
    factors = ["2"] * (not objective.family.doubled) + ["N"] * objective.family.mean
    return " * ".join([*factors, size])


def with_ridge(sheet: Sheet, objective: Objective, gram: Step) -> Step:
    inputs = objective.inputs
    rule = DIAGONAL.using(penalty=against_sse(objective, "lambda_2"))
    first = int(inputs.has_bias and not sheet.slipped(PENALISED_TOO))
    entries: list[list[Any]] = [list(row) for row in gram]
    for i, name in enumerate(inputs.names[first:], first):
        entries[i][i] = sheet.step(rule, feature=name, entry=gram[i][i], **objective.sizes)
    because = "the other entries are those of X'X" + "; the bias is not penalised" * inputs.has_bias
    return sheet.found(RIDGE, entries, axes=gram.axes, because=because)


def normal_equations(sheet: Sheet, objective: Objective) -> Step:
    inputs, X = objective.inputs, objective.X
    width, axes = len(inputs.names), [inputs.names] * 2
    sheet.foresee(6, "data", "Use fewer rows or features.", entries=width**2 * (len(X) + 5 * width))
    with sheet.section("The normal equations", "Where the loss is least its gradient is 0, which gives A·w = b."):
        A = sheet.step(GRAM if objective.l2 else GRAM.but(symbol="A"), axes=axes, X=X)
        b = sheet.step(MOMENT, axes=axes[:1], X=X, y=[example.y for example in objective.examples])
        if objective.l2:
            A = with_ridge(sheet, objective, A)
    with sheet.section("Solving them", "If its determinant is not 0, A has an inverse and there is one solution."):
        if width == 3:
            entries: dict[str, Any] = {f"A_{i + 1}{j + 1}": A[i][j] for i in range(3) for j in range(i, 3)}
            determinant = sheet.step(EXPANDED, **entries)
        else:
            determinant = sheet.step(DETERMINANT.but(minor=width > 3), A=A)
        inverse = sheet.step(INVERSE.but(minor=width > 3 or determinant.value == 0), axes=axes, A=A)
        if width > 3 and determinant.value != 0:
            sheet.note("B is the inverse of A, found by elimination.")
        if determinant.value == 0:
            undefined = [UNDEFINED] * width
            rule = FINAL.but(idea=SOLUTION.idea)
            return sheet.found(rule, undefined, uses=determinant, axes=axes[:1], because="A has no inverse")
        return sheet.step(SOLUTION, axes=axes[:1], A=A, B=inverse, b=b)
