"""Methods that fit a normal distribution, and look for what lies far out in it."""

from functools import lru_cache
from typing import Any

from mlstep.engine import UNDEFINED, Num, Rule, Sheet, Slip, Step, compare, is_undefined, numbers
from mlstep.engine.display import Style
from mlstep.engine.notation import plain
from mlstep.problem import Dataset, ProblemError
from mlstep.solvers.shared.scaling import Z_SCORE, dividing, moments
from mlstep.solvers.unsupervised.anomaly.keys import Problem
from mlstep.solvers.unsupervised.anomaly.verdict import (
    SCORE,
    Case,
    cases_of,
    explain_undefined,
    flag,
    tabulate,
    warn_of_unscored,
)

MOST_FEATURES = 20  # an exact inverse is slow past this
_NO_SPREAD = "A feature that does not vary has no standard deviation to divide by."
_SINGULAR = "The covariance has no inverse: a feature is constant or follows from the others, or rows are too few."

Z = Z_SCORE.named_like(SCORE).but(symbol="z({row})", title="z-score of {row}")
Z_OF_FEATURE = Z.but(id="z[{row},{feature}]", symbol="z({row}, {feature})", title="z-score of {row} in {feature}")
FARTHEST_Z = SCORE.but(idea="Of the row's z-scores, take the one farthest from 0, with its sign.")
SIGNED = Slip("low-side-missed", None, "You flagged only high values. A z-score far below 0 is an outlier too.")

DEVIATIONS = Z.but(
    symbol="score({row})",
    title="Distance of row {row} from the mean, in standard deviations",
    formula="abs(x - mu) / sigma",
    idea="Count how many standard deviations the value lies from the mean, on either side.",
    slips=[Slip("variance-for-deviation", "abs(x - mu) / sigma^2", Z.slips[0].message)],
)
SUSPECT = Rule(
    "suspect", "suspect", None, "Row that Grubbs' test examines", idea="Take the row farthest from the mean."
)
G = Rule("G", "G", None, "Grubbs' statistic", idea="It is the largest of the scores.")
TAIL = Rule(
    "tail",
    "tail",
    "alpha / (sides * n)",
    "Upper-tail probability for the t point",
    idea="Any of the n rows could have been the extreme one, so share the significance among rows and sides.",
    slips=[Slip("not-shared", "alpha / sides", "You did not divide by the {n} rows.")],
)
T = Rule("t", "t", None, "Upper point of the t distribution", minor=True)
CRITICAL = Rule(
    "critical",
    "G_crit",
    "(n - 1) / sqrt(n) * sqrt(t^2 / (n - 2 + t^2))",
    "Critical value (t = {point}) of Grubbs' test",  # a quiz must supply what tables would
    idea="Turn the t point into the largest G that chance would explain.",
    slips=[Slip("t-for-critical", "t", "That is the t point. It still has to be turned into a limit for G.")],
)

DENSITY = Rule(
    "density[{row},{feature}]",
    "p({row}, {feature})",
    "exp(-(x - mu)^2 / (2 * sigma^2)) / (sigma * sqrt(2 * pi))",
    "Density of {row} in {feature}",
    idea="Put the value into the normal density with that feature's mean and standard deviation.",
    slips=[
        Slip(
            "variance-for-deviation",
            "exp(-(x - mu)^2 / (2 * sigma^2)) / (sigma^2 * sqrt(2 * pi))",
            "You divided by the variance. Outside the exponent it is the standard deviation.",
        )
    ],
)
JOINT = SCORE.but(
    formula="prod(p)",
    title="Density of {row}",
    idea="The features are taken as independent, so multiply their densities.",
    slips=[Slip("sum-for-product", "sum(p)", "You added the densities. Multiply them.")],
)

CENTRE = Rule("mean", "μ", "sum_rows(x) / n", "Mean of the rows", idea="Average each feature.")
OFFSET = Rule("offset[{row}]", "v({row})", "x - mu", "{row} less the mean", idea="Take the mean from each feature.")
COVARIANCE = Rule(
    "covariance",
    "S",
    "V' @ V / divisor",
    "Covariance matrix",
    idea="For each two features, average the products of the rows' offsets.",
    where="V has a row for each offset",
    slips=[
        Slip("n-against-n-minus-1", "V' @ V / other", "You mixed up n and n - 1: see 'variance' in the conventions.")
    ],
)
INVERSE = Rule(
    "inverse",
    "S_inv",
    "inverse(S)",
    "Inverse of the covariance matrix",
    idea="For a 2 × 2 matrix: swap the diagonal, negate the rest, and divide by the determinant.",
)
WEIGHTED = Rule(
    "weighted[{row}]",
    "w({row})",
    "S_inv @ v",
    "Inverse covariance times the offset of {row}",
    idea="Multiply each row of the inverse by the offset, and add.",
    slips=[Slip("not-inverted", "S @ v", "You multiplied by the covariance. Use its inverse.")],
)
SQUARED = Rule(
    "squared[{row}]",
    "D^2({row})",
    "v @ w",
    "Squared Mahalanobis distance of {row}",
    idea="Take the dot product of the offset with the inverse covariance times the offset.",
)
ROOT = SCORE.but(
    formula="sqrt(squared)",
    title="Mahalanobis distance of {row}",
    idea="Take the root of the squared distance.",
    slips=[Slip("no-root", "squared", "That is the squared distance. Take its square root.")],
)


def _variance(sheet: Sheet, problem: Problem) -> str:
    variance = problem.variance or ("sample" if problem.method == "grubbs" else "population")
    sheet.convention("variance", variance)
    return variance


def _by_feature(sheet: Sheet, problem: Problem, data: Dataset) -> dict[str, dict[str, Any]]:
    """Each feature's mean and deviation, as the inputs mu and sigma."""
    variance = _variance(sheet, problem)
    sheet.foresee(len(data.rows) * (len(data.features) + 1), "data", "Use fewer rows or features.")
    why = "These say what is usual" + (". A query takes no part in them." if data.queries else ".")
    with sheet.section("Mean and spread", why):
        found = {f: moments(sheet, f, [row.number(f) for row in data.rows], variance) for f in data.features}
        if len(found) > 1:
            sheet.table(["feature", "mean", "variance", "deviation"], [[f, *steps] for f, steps in found.items()])
    return {feature: {"mu": mean, "sigma": deviation} for feature, (mean, _, deviation) in found.items()}


def _each_feature(case: Case, rule: Rule, fitted: dict[str, dict[str, Any]]) -> list[Step]:
    return [case.sheet.at(feature=f).step(rule, x=case.row.number(f), **inputs) for f, inputs in fitted.items()]


def _one_feature(sheet: Sheet, data: Dataset, rule: Rule, fitted: dict[str, dict[str, Any]]) -> dict[Case, Step]:
    scores = {case: _each_feature(case, rule, fitted)[0] for case in cases_of(sheet, data)}
    tabulate(sheet, [*fitted, "score"], {case: [*data.vector(case.row), score] for case, score in scores.items()})
    return scores


def _size(z: Step) -> Any:
    return numbers.order(-z.value if numbers.sign(z.value) < 0 else z.value)


def zscore(sheet: Sheet, problem: Problem, data: Dataset) -> None:
    fitted = _by_feature(sheet, problem, data)
    with sheet.section("z-scores", "A z-score counts the standard deviations from the mean."):
        if len(fitted) == 1:
            scores = _one_feature(sheet, data, Z, fitted)
        else:
            scores, lines = {}, {}
            for case in cases_of(sheet, data):
                z = _each_feature(case, Z_OF_FEATURE, fitted)
                scores[case] = case.sheet.found(FARTHEST_Z, max(z, key=_size), uses=z, because="the farthest from 0")
                lines[case] = [*z, scores[case]]
            tabulate(sheet, [*(f"z({feature})" for feature in fitted), "score"], lines)
        if any(compare(inputs["sigma"], 0) <= 0 for inputs in fitted.values()):
            sheet.note(_NO_SPREAD)
    threshold = 3 if problem.threshold is None else problem.threshold
    if problem.threshold is None:
        sheet.convention("threshold", "3")
    sheet.answer(*(score for case, score in scores.items() if case.is_query))
    with sheet.section("Outliers", "A row is flagged if its z-score is past the threshold, on either side."):
        high_only = sheet.slipped(SIGNED)
        flagged = [
            case.name
            for case, z in scores.items()
            if compare(z, threshold) > 0 or (compare(z, -threshold) < 0 and not high_only and z.value is not UNDEFINED)
        ]
        flag(sheet, flagged, scores.values(), "|z| above the threshold")
        warn_of_unscored(sheet, scores)
        n = len(data.rows)
        most = numbers.divide((n - 1) ** 2 * numbers.ONE, n * numbers.ONE) if problem.variance == "sample" else n - 1
        if not flagged and n > 1 and compare(most, threshold**2) <= 0:
            sheet.note(
                "None of {n} rows could pass this threshold: an outlier inflates the deviation, so |z| is at most {z}.",
                n=n,
                z=numbers.from_approximation(numbers.mp.sqrt(numbers.approximate(most * numbers.ONE))),
            )


@lru_cache(maxsize=64)
def upper_t(tail: Num, degrees: int) -> Num:
    """The t with this probability above it. The log of the tail is concave in ln t, so Newton's method is safe."""
    mp, t = numbers.mp, numbers.mp.mpf(2)
    half, wanted = mp.mpf(degrees) / 2, numbers.approximate(tail)
    for _ in range(100):
        x = degrees / (degrees + t * t)
        above = mp.betainc(half, 0.5, 0, x, regularized=True) / 2
        density = x ** (half + 0.5) / (mp.sqrt(degrees) * mp.beta(half, 0.5))
        change = mp.log(above / wanted) * above / (t * density)
        t *= mp.exp(change)
        if abs(change) < 1e-25:
            break
    return numbers.from_approximation(t)


def grubbs(sheet: Sheet, problem: Problem, data: Dataset) -> None:
    n, alpha = len(data.rows), numbers.ONE / 20 if problem.significance is None else problem.significance
    if len(data.features) > 1:
        raise ProblemError("Grubbs' test takes one feature.", f"Add, say, 'features: [{data.features[0]}]'.", "method")
    if n < 3:
        raise ProblemError("Grubbs' test has n - 2 degrees of freedom, so it needs 3 rows.", "Add rows.", "method")
    if alpha in (0, 1):
        raise ProblemError("The significance must lie between 0 and 1.", "Give, say, 0.05.", "significance")
    if problem.significance is None:
        sheet.convention("significance", "0.05")
    fitted = _by_feature(sheet, problem, data)
    with sheet.section("The most extreme row", "The test looks at one row only: the farthest from the mean."):
        scores = _one_feature(sheet, data, DEVIATIONS, fitted)
        explain_undefined(sheet, scores, _NO_SPREAD)
        rows = {case.name: score for case, score in scores.items() if not case.is_query}
        suspect = sheet.choose(SUSPECT, "max", rows)
        g = sheet.found(G, rows.get(suspect.value, UNDEFINED), uses=suspect)
    with sheet.section("The test", "If the rows are normal, G passes the critical value only rarely."):
        tail = sheet.step(TAIL, alpha=alpha, sides=int(problem.sides), n=n)
        point = upper_t(tail.value, n - 2) if 0 < tail.value < numbers.HALF else UNDEFINED
        t = sheet.found(T, point, uses=tail, because=f"from tables, with {n - 2} degrees of freedom")
        sheet.note("From tables, with n - 2 = {degrees} degrees of freedom, t ≈ {t}.", degrees=n - 2, t=t)
        critical = sheet.step(CRITICAL, n=n, t=t, point=plain(Style().brief(t)[0]))
        queries = {case.name: score for case, score in scores.items() if case.is_query}
        sheet.answer(g, critical, *queries.values())
        tested = {suspect.value: g} | queries
        flagged = [name for name, score in tested.items() if compare(score, critical) > 0]
        flag(sheet, flagged, [critical, *tested.values()], "above the critical value")
        warn_of_unscored(sheet, scores)


def gaussian(sheet: Sheet, problem: Problem, data: Dataset) -> dict[Case, Step]:
    fitted = _by_feature(sheet, problem, data)
    with sheet.section("Densities", "Each feature has its own bell curve; a row's score is their product."):
        if len(fitted) == 1:
            scores = _one_feature(sheet, data, DENSITY.named_like(JOINT), fitted)
        else:
            scores, lines = {}, {}
            for case in cases_of(sheet, data):
                densities = _each_feature(case, DENSITY, fitted)
                scores[case] = case.sheet.step(JOINT, p=densities)
                lines[case] = [*densities, scores[case]]
            tabulate(sheet, [*(f"p({feature})" for feature in fitted), "score"], lines)
        explain_undefined(sheet, scores, _NO_SPREAD)
    return scores


def mahalanobis(sheet: Sheet, problem: Problem, data: Dataset) -> dict[Case, Step]:
    cases, n, axes = cases_of(sheet, data), len(data.rows), (data.features, data.features)
    if len(data.features) > MOST_FEATURES:
        raise ProblemError(f"This method takes up to {MOST_FEATURES} features.", "Pick some with 'features'.", "method")
    sheet.foresee(4 * len(cases), "data", "Use fewer rows or features.", len(cases) * len(data.features) ** 2)
    with sheet.section("Mean and covariance", "The covariance says in which directions the rows usually vary."):
        mean = sheet.step(CENTRE, x=map(data.vector, data.rows), n=n)
        offsets = {case: case.sheet.step(OFFSET, x=data.vector(case.row), mu=mean) for case in cases}
        tabulate(sheet, ["v"], {case: [offset] for case, offset in offsets.items()})
        rule = dividing(COVARIANCE, _variance(sheet, problem))
        covariance = sheet.step(rule, V=list(offsets.values())[:n], n=n, axes=axes)
        inverse = sheet.step(INVERSE, S=covariance, axes=axes)
    with sheet.section("Distances", "An offset counts for less along a direction in which the rows vary a lot."):
        if is_undefined(inverse):  # or a row at the mean would score 0, as 0 times anything
            sheet.note(_SINGULAR)
            rule = ROOT.but(formula=None, slips=(), idea="See whether the covariance has an inverse.")
            return {case: case.sheet.found(rule, UNDEFINED, uses=inverse) for case in cases}
        lines = {}
        for case, v in offsets.items():
            w = case.sheet.step(WEIGHTED, S_inv=inverse, S=covariance, v=v)
            squared = case.sheet.step(SQUARED, v=v, w=w)
            lines[case] = [*[w] * (len(data.features) <= 3), squared, case.sheet.step(ROOT, squared=squared)]
        tabulate(sheet, [*["w"] * (len(data.features) <= 3), "D^2", "score"], lines)
    return {case: line[-1] for case, line in lines.items()}
