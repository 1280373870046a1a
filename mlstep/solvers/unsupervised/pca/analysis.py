import itertools
from collections.abc import Sequence
from typing import Any, Literal

from mlstep.engine import ZERO, Rule, Sheet, Slip, Step, by_value, compare
from mlstep.engine.figures import Arrow, floats
from mlstep.engine.values import equal, transpose
from mlstep.errors import listing
from mlstep.problem import Dataset, ProblemError, TableProblem, has_table, key, read_data, read_queries_alone, setting
from mlstep.problem.table import feature_names
from mlstep.problem.types import Count, Many, Matrix, NonNegative, Variance
from mlstep.solvers.shared import plots
from mlstep.solvers.shared.activations import shaped
from mlstep.solvers.shared.scaling import Scaler, dividing, fit_scaler
from mlstep.solvers.unsupervised.pca.eigen import characteristic, eigenpairs

MOST_FEATURES = 12


class Problem(TableProblem):
    components: Count | None = setting(None, "How many components the projection keeps; all by default.")
    variance: Variance = setting("sample", "Whether the covariance divides by n - 1 or by n.")
    scale: Literal["none", "zscore"] = setting("none", "z-scores make it the correlation matrix.")
    covariance_matrix: Matrix | None = key(None, "In place of data: the covariance matrix.")
    singular_values: Many[NonNegative] | None = key(None, "In place of data: singular values of the centred data.")


MEAN = Rule("mean", "μ", "sum_rows(x) / n", "Mean", idea="Average each column.")
CENTRED = Rule("centred[{row}]", "centred({row})", "x - mu", "Row {row}, centred", idea="Take the mean from the row.")
COVARIANCE = Rule(
    "covariance",
    "S",
    "X' @ X / divisor",
    "Covariance matrix",
    idea="Each entry is the sum of products of two centred columns, divided as 'variance' says.",
    where="X holds the centred rows",
    slips=[
        Slip("n-against-n-minus-1", "X' @ X / other", "You mixed up n and n - 1: see 'variance' in the conventions."),
        Slip("not-centred", "raw' @ raw / divisor", "You used the rows as they are. Take the mean from them first."),
    ],
)
COST = Rule(
    "cost",
    "cost",
    "n * d^2",
    "Multiplications for the covariance",
    idea="Each of the d by d entries sums n products.",
    minor=True,
)
TRACE = Rule("trace", "T", "trace(S)", "Trace", idea="Add the diagonal.")
DETERMINANT = Rule(
    "determinant",
    "D",
    "det(S)",
    "Determinant",
    idea="Multiply along the diagonal, and take away the product of the other two.",
)
POLYNOMIAL = Rule(
    "polynomial",
    "coefficients",
    None,
    "Coefficients of the characteristic polynomial",
    idea="Expand det(λI - S), highest power first.",
)
EIGENVALUE = Rule(
    "eigenvalue[{i}]",
    "λ_{i}",
    None,
    "Eigenvalue {i}",
    idea="Solve det(λI - S) = 0, and put the roots in falling order.",
)
SQUARED = EIGENVALUE.but(
    id="squared[{i}]",
    symbol="s_{i}^2",
    title="Squared singular value {i}",
    formula="s^2",
    idea="Variance goes with the square of a singular value.",
)
DIRECTION = Rule(
    "direction[{i}]",
    "v_{i}",
    None,
    "An eigenvector for eigenvalue {i}",
    idea="Solve (S - λI)v = 0; any multiple will do.",
    kind="direction",
)
COMPONENT = Rule(
    "component[{i}]",
    "u_{i}",
    "v / norm(v)",
    "Component {i}",
    idea="Scale the eigenvector to length 1.",
    kind="direction",
)
EXPLAINED = Rule(
    "explained[{i}]",
    "share({i})",
    "lambda / sum(lambda_all)",
    "Share of variance of component {i}",
    idea="Divide the component's variance by the total.",
    slips=[
        Slip(
            "roots-for-variances",
            "sqrt(lambda) / sum(sqrt(lambda_all))",
            "You shared out the roots. Share out the variances.",
        )
    ],
)
CUMULATIVE = Rule("cumulative[{i}]", "total({i})", "sum(share)", "Share of the first {i} components", minor=True)
PROJECTION = Rule(
    "projection[{row}]",
    "y({row})",
    "U @ centred",
    "Projection of {row}",
    idea="Take the dot product of the centred row with each component kept.",
    where="U has a row for each component kept",
    slips=[Slip("not-centred", "U @ raw", "You projected the row as it is. Take the mean from it first.")],
)
RECONSTRUCTION = Rule(
    "reconstruction[{row}]",
    "back({row})",
    "mu + y @ U",
    "Reconstruction of {row}",
    idea="Go along each component by the projection, starting from the mean.",
    slips=[Slip("mean-not-added", "y @ U", "You did not add the mean back.")],
)


def eigenvalues(sheet: Sheet, s: Step) -> tuple[list[Step], list[Any]]:
    """The eigenvalues, and for each a vector that the search found."""
    coefficients = characteristic(s.value)
    pairs = eigenpairs(s.value, coefficients)
    if len(s.value) == 2:
        t, d = sheet.step(TRACE, S=s), sheet.step(DETERMINANT, S=s)
        sheet.found(POLYNOMIAL.but(minor=True), coefficients, uses=(t, d))
        sheet.note("The characteristic equation is λ^2 - Tλ + D = 0.")
        rules = [EIGENVALUE.but(formula=f"(T {sign} sqrt(T^2 - 4 * D)) / 2") for sign in "+-"]
        values = [sheet.step(rule, i=i, T=t, D=d) for i, rule in enumerate(rules, 1)]
    else:
        polynomial = sheet.found(POLYNOMIAL, coefficients, uses=s, because=f"of det(λI - S), from λ^{len(pairs)} down")
        values = [
            sheet.found(EIGENVALUE, value, i=i, uses=polynomial, because="a root")
            for i, (value, _) in enumerate(pairs, 1)
        ]
    if compare(pairs[-1][0], ZERO) < 0:
        sheet.warn("An eigenvalue is negative, so no data has this covariance matrix. Check its entries.")
    if any(equal(a.value, b.value) for a, b in itertools.pairwise(values)):
        sheet.note("Two eigenvalues are equal, so any pair of their eigenvectors at right angles would do.")
    return values, [vector for _, vector in pairs]


def component(sheet: Sheet, s: Step, value: Step, found: Any) -> Step:
    if len(s.value) == 2 and s.value[0][1] != 0:
        formula = "(b, lambda - a)" if compare(s[0][1], ZERO) > 0 else "(-b, a - lambda)"
        rule = DIRECTION.but(formula=formula, where="a and b are the first row of S")
        v = sheet.step(rule, a=s[0][0], b=s[0][1], **{"lambda": value})
    else:
        is_rough = any(x.is_Float for x in found)
        v = sheet.found(DIRECTION.but(minor=is_rough), found, uses=(s, value), because="solves (S - λI)v = 0")
        if is_rough:  # the search gives it at length 1 already
            return sheet.found(
                COMPONENT.but(formula=None, idea=DIRECTION.idea), v, because="solves (S - λI)u = 0, at length 1"
            )
    return sheet.step(COMPONENT, v=v)


def shares(sheet: Sheet, values: Sequence[Step]) -> list[Step]:
    with sheet.section(
        "Variance explained", "A component's share of the total variance says how much is lost without it."
    ):
        found = [sheet.step(EXPLAINED, i=i, lambda_all=values, **{"lambda": v}) for i, v in enumerate(values, 1)]
        totals = [sheet.step(CUMULATIVE, i=i, share=found[:i]) for i in range(1, len(found) + 1)]
        sheet.table(
            ["component", "variance", "share", "running total"],
            zip(range(1, len(found) + 1), values, found, totals, strict=True),
            decimals=True,
        )
    return found


def decompose(sheet: Sheet, s: Step) -> tuple[list[Step], list[Step]]:
    with sheet.section("Eigenvalues", "An eigenvalue of S is the variance along one principal direction."):
        values, vectors = eigenvalues(sheet, s)
    with sheet.section("Components", "Each eigenvalue's eigenvector, at length 1, is a principal component."):
        components = [component(sheet.at(i=i), s, *pair) for i, pair in enumerate(zip(values, vectors, strict=True), 1)]
    return values, components


def kept(sheet: Sheet, problem: Problem, width: int) -> int:
    if width > MOST_FEATURES:
        raise ProblemError(
            f"There are {width} features; the limit is {MOST_FEATURES}.", "Choose some with 'features'.", "data"
        )
    if (problem.components or 0) > width:
        raise ProblemError(f"{width} features have only {width} components.", "Lower 'components'.", "components")
    return problem.components or width


def project(
    sheet: Sheet, centred: dict[Any, tuple[Sheet, Any, Any]], axes: Sequence[Step], rule: Rule, **back: Any
) -> list[Step]:
    """`centred` holds, for each row, its sheet, its centred numbers and its own."""
    with sheet.section("Projection", "A row's new coordinates are how far it lies along each component kept."):
        lines = []
        for row, (at, x, raw) in centred.items():
            y = at.step(PROJECTION, row=row.name, U=axes, centred=x, raw=raw)
            lines.append([row.name, y, at.step(rule, row=row.name, y=y, U=axes, **back)])
        sheet.table(["row", "projection", "reconstruction"], lines)
    return [line[1] for line in lines]


def standardised(sheet: Sheet, problem: Problem, data: Dataset) -> Scaler:
    scaler = fit_scaler(sheet, "zscore", data, problem.variance)
    if constant := scaler.constant_features():
        raise ProblemError(
            f"{listing(constant)} does not vary, so it has no z-scores.", "Leave it out with 'features'.", "scale"
        )
    return scaler


def from_data(sheet: Sheet, problem: Problem) -> tuple[list[Step], list[Step], list[Step]]:
    data = read_data(sheet, problem)
    keep, n = kept(sheet, problem, len(data.features)), len(data.rows)
    if n < 2:
        raise ProblemError("One row has no covariance.", "Give two rows or more.", "data")
    raw = {row: data.vector(row) for row in (*data.rows, *data.queries)}
    sheets = {row: data.sheet_for(sheet, row) for row in raw}
    rule, back = RECONSTRUCTION, {}
    with sheet.section("Centring", "Variance is measured from the mean, so the mean is moved to the origin first."):
        mean = sheet.step(MEAN, x=[raw[row] for row in data.rows], n=n)
        x: dict[Any, Any]
        if problem.scale == "zscore":
            scaler = standardised(sheet, problem, data)
            x = {row: data.vector(scaler.scale(sheets[row], row)) for row in raw}
            rule = RECONSTRUCTION.but(formula="mu + sigma * (y @ U)")
            back = {"sigma": [inputs["sigma"] for inputs in scaler.inputs.values()]}
        else:
            x = {row: sheets[row].step(CENTRED, row=row.name, x=raw[row], mu=mean) for row in raw}
        sheet.table(["row", *data.features], [[row.name, *x[row]] for row in raw])
    with sheet.section("Covariance", "The covariance matrix says how each pair of features varies together."):
        rows = {"X": [x[row] for row in data.rows], "raw": [raw[row] for row in data.rows]}
        s = sheet.step(dividing(COVARIANCE, problem.variance), axes=[data.features] * 2, n=n, **rows)
        sheet.note("This takes n·d^2 = {cost} multiplications.", cost=sheet.step(COST, n=n, d=len(data.features)))
    values, components = decompose(sheet, s)
    if len(data.features) == 2 and problem.scale == "none":
        sheet.plot(
            lambda: plots.scatter(
                "The principal axes", data, *arrows(mean, values, components), groups={"": data.rows}, square=True
            )
        )
    explained = shares(sheet, values)
    projections = project(
        sheet, {row: (sheets[row], x[row], raw[row]) for row in raw}, components[:keep], rule, mu=mean, **back
    )
    return values[:keep], components[:keep], [*explained[:keep], *projections[n:]]


def arrows(mean: Step, values: Sequence[Step], components: Sequence[Step]) -> list[Arrow]:
    """Each axis, two standard deviations long."""
    (x, y), found = floats(mean), []
    for i, (value, u) in enumerate(zip(floats(values), floats(components), strict=True), 1):
        length = 2 * abs(value) ** 0.5
        found.append(Arrow(f"component {i}", (x, y), (x + length * u[0], y + length * u[1])))
    return found


def from_matrix(sheet: Sheet, problem: Problem, given: Any) -> tuple[list[Step], list[Step], list[Step]]:
    shaped(given, len(given), len(given), "covariance_matrix", "a covariance matrix is square")
    if not equal(given, transpose(given)):
        raise ProblemError(
            "The covariance matrix is not symmetric.", "Entry (i, j) must equal entry (j, i).", "covariance_matrix"
        )
    keep = kept(sheet, problem, len(given))
    data = read_queries_alone(sheet, problem, feature_names(len(given)))
    s = sheet.found(COVARIANCE.but(formula=None, slips=(), minor=True), given, because="given")
    values, components = decompose(sheet, s)
    results = shares(sheet, values)[:keep]
    if data.queries:
        sheet.warn("With no data there is no mean, so the query is taken as already centred.")
        centred = {query: (sheet, data.vector(query), data.vector(query)) for query in data.queries}
        results += project(sheet, centred, components[:keep], RECONSTRUCTION.but(formula="y @ U", slips=()))
    return values[:keep], components[:keep], results


def solve(sheet: Sheet, problem: Problem) -> None:
    if not has_table(problem) and problem.singular_values:
        sheet.question("Find the share of the variance that each component explains.")
        ranked = sorted(problem.singular_values, key=by_value, reverse=True)
        with sheet.section("Variances", "The variance along a component goes with the square of its singular value."):
            values = [sheet.step(SQUARED, i=i, s=s) for i, s in enumerate(ranked, 1)]
        sheet.answer(*shares(sheet, values)[: problem.components])
        return
    sheet.question("Find the principal components, and the share of the variance that each explains.")
    given = None if has_table(problem) else problem.covariance_matrix
    for steps in from_matrix(sheet, problem, given) if given else from_data(sheet, problem):
        sheet.answer(*steps)
