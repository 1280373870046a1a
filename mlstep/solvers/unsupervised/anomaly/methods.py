"""Which function scores the rows, for each method and each way of giving them."""

from dataclasses import replace

from mlstep.engine import Sheet, Step
from mlstep.problem import Dataset, ProblemError, Row, read_data, read_queries_alone
from mlstep.solvers.shared import plots
from mlstep.solvers.shared.pairs import given_pairs, measured_pairs, only_source
from mlstep.solvers.unsupervised.anomaly import proximity, statistical
from mlstep.solvers.unsupervised.anomaly.clustering import far_from_centroid
from mlstep.solvers.unsupervised.anomaly.isolation import isolation
from mlstep.solvers.unsupervised.anomaly.keys import Problem
from mlstep.solvers.unsupervised.anomaly.uncertainty import entropy
from mlstep.solvers.unsupervised.anomaly.verdict import Case, judge

BY_NEIGHBOURS = {"knn": proximity.knn, "density": proximity.density, "lof": proximity.lof}
BY_MODEL = {
    "gaussian": statistical.gaussian,
    "mahalanobis": statistical.mahalanobis,
    "cluster": far_from_centroid,
    "isolation": isolation,
}
# These have a cut-off of their own.
TESTS = {"zscore": statistical.zscore, "grubbs": statistical.grubbs}
SCORED_BY = {
    "zscore": "z-scores",
    "grubbs": "Grubbs' test",
    "gaussian": "a normal density for each feature",
    "mahalanobis": "the Mahalanobis distance from the mean",
    "knn": "the distance to the k-th nearest neighbour",
    "density": "relative density",
    "lof": "the local outlier factor",
    "cluster": "the distance to the row's own centroid",
    "isolation": "an isolation forest",
    "entropy": "the entropy of the class probabilities",
}


def from_matrix(sheet: Sheet, problem: Problem) -> dict[Case, Step]:
    if problem.method not in BY_NEIGHBOURS:
        cure = "Give 'points' or 'data', or use the method knn, density or lof."
        raise ProblemError(f"The {problem.method} method cannot work from distances alone.", cure, "distances")
    pairs = given_pairs(sheet, problem)
    k = proximity.checked_k(problem.k, len(pairs.names))
    data = replace(read_queries_alone(sheet, problem, pairs.names), rows=tuple(Row(name, {}) for name in pairs.names))
    return BY_NEIGHBOURS[problem.method](sheet, proximity.distances(sheet, data, pairs), k)


def from_table(sheet: Sheet, problem: Problem, data: Dataset) -> dict[Case, Step]:
    if problem.method in BY_MODEL:
        return BY_MODEL[problem.method](sheet, problem, data)
    k = proximity.checked_k(problem.k, len(data.rows))
    pairs = measured_pairs(sheet, problem, data, full=True)
    return BY_NEIGHBOURS[problem.method](sheet, proximity.distances(sheet, data, pairs), k)


def solve(sheet: Sheet, problem: Problem) -> None:
    method = problem.method
    sheet.question(f"Find the anomalies by {SCORED_BY[method]}.")
    if method == "entropy":
        judge(sheet, entropy(sheet, problem), problem.threshold)
    elif problem.was_given("probabilities") and not problem.was_given("method"):
        raise ProblemError("Only the entropy method uses probabilities.", "Add 'method: entropy'.", "probabilities")
    elif only_source(problem, "distances") == "distances":
        judge(sheet, from_matrix(sheet, problem), problem.threshold)
    else:
        data = read_data(sheet, problem)
        if method in TESTS:
            TESTS[method](sheet, problem, data)
        else:
            judge(sheet, from_table(sheet, problem, data), problem.threshold, "min" if method == "gaussian" else "max")
        if plots.is_drawable(data):
            sheet.plot(lambda: plots.scatter("The rows", data, square=True))
