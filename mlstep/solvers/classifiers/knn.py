"""k nearest neighbours: the rows closest to a query vote on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, Literal

from mlstep.engine import ONE, UNDEFINED, ZERO, Given, Rule, Sheet, Slip, Step, by_value, compare, mark
from mlstep.errors import counted, listing
from mlstep.problem import (
    Dataset,
    ProblemError,
    Row,
    checked,
    has_table,
    key,
    one_of,
    read_data,
    read_pairwise,
    setting,
)
from mlstep.problem.types import Count, Flag, Labels, Many, NonNegative, Task, Variance, as_list, same_length
from mlstep.solvers.shared import plots
from mlstep.solvers.shared.distances import MetricKeys, Space
from mlstep.solvers.shared.learner import PREDICTION, LearnerProblem, predict_queries
from mlstep.solvers.shared.scaling import Scaler, fit_scaler
from mlstep.solvers.shared.stories import STORIES, Level, by_level, distinct_points, table_text


class Problem(MetricKeys, LearnerProblem):
    k: Count = setting(1, "How many neighbours vote.")
    weighting: Literal["majority", "inverse", "inverse-linear", "similarity"] = setting(
        "majority", "How much a neighbour's vote counts."
    )
    epsilon: NonNegative = setting(0, "Added to the distance under inverse weighting.")
    task: Task | None = setting(None, "Whether the target is a class or a number; decimals mean a number.")
    include_ties: Flag = setting(False, "Whether rows as near as the k-th vote too.")
    scale: Literal["none", "minmax", "zscore"] = setting("none", "How features are scaled, by the training rows alone.")
    variance: Variance = setting("population", "Whether z-scores divide by n or by n - 1.")
    distances: Any = key(None, "Without data: the distances to the query, or a matrix with 'query' naming rows.")
    labels: Labels | None = key(None, "With distances: each row's class or number.")

    def regresses(self, data: Dataset) -> bool:
        return self.task == "regress" if self.task else data.target_has_decimals()


DISTANCE = Rule("distance[{query},{row}]", "d({query}, {row})", None, "Distance from {query} to {row}")
NEIGHBOURS = Rule(
    "neighbours[{query}]",
    "neighbours",
    None,
    "Nearest neighbours of {query}",
    idea="Keep the k rows with the smallest distances.",
    kind="set",
)
WEIGHT = Rule("weight[{query},{row}]", "w({row})", None, "Weight of {row} for {query}", minor=True)
INVERSE = WEIGHT.but(
    formula="1 / (d + epsilon)",
    idea="The nearer the neighbour, the larger its weight.",
    slips=[Slip("distance-for-weight", "d", "You weighted by the distance, which favours far rows. Use its inverse.")],
    minor=False,
)
INVERSE_LINEAR = INVERSE.but(
    formula="(d_k - d) / (d_k - d_1)",
    idea="Weights fall in a straight line, from 1 at the nearest neighbour to 0 at the farthest.",
    slips=[
        Slip("distance-for-weight", "(d - d_1) / (d_k - d_1)", "Your weights rise with distance. Start from {d_k}.")
    ],
)
SIMILARITY = INVERSE.but(
    formula="1 - d",
    idea="A neighbour's weight is its similarity.",
    slips=[Slip("distance-for-weight", "d", "You weighted by the distance. The similarity is 1 minus it.")],
)
VOTE = Rule(
    "vote[{query},{class_}]",
    "vote({class_})",
    "sum(w)",
    "Vote for {class_} on {query}",
    idea="Add the weights of the neighbours of this class; in a majority vote each is 1.",
    slips=[Slip("weights-ignored", "count(w)", "You counted the neighbours. Add their weights.")],
)
WEIGHTED_MEAN = PREDICTION.but(
    formula="sum(w * y) / sum(w)",
    idea="Average the neighbours' values, each by its weight.",
    slips=[Slip("weights-ignored", "mean(y)", "You took the plain mean. Weight each value.")],
)
MEAN = PREDICTION.but(formula="sum(y) / k", idea="Average the neighbours' values.")
SHARE = Rule(
    "confidence[{query}]",
    "confidence({query})",
    "vote / sum(votes)",
    "Winner's share of the vote on {query}",
    idea="Divide the winner's vote by all the votes.",
    share=True,
)
EVERY_ROW_VOTES = Slip("every-row-votes", None, "You let every row vote. Only the k nearest do.")
WHY = "Measure the distance to every row, keep the k nearest, and let them decide."


def weights(sheet: Sheet, problem: Problem, distances: Mapping[str, Step]) -> dict[str, Step]:
    """`distances` holds the neighbours, nearest first."""
    nearest, *_, farthest = (*distances.values(), *list(distances.values())[-1:])
    rule, inputs = None, {}
    if problem.weighting == "inverse":
        if problem.epsilon == 0 and compare(nearest, ZERO) == 0:
            sheet.note("A neighbour at distance 0 has infinite weight, so only such neighbours vote.")
            return {
                row: sheet.found(WEIGHT, int(compare(d, ZERO) == 0), uses=d, row=row) for row, d in distances.items()
            }
        rule, inputs = INVERSE if problem.epsilon else INVERSE.but(formula="1 / d"), {"epsilon": problem.epsilon}
    elif problem.weighting == "inverse-linear" and compare(nearest, farthest):
        rule, inputs = INVERSE_LINEAR, {"d_1": nearest, "d_k": farthest}
    elif problem.weighting == "similarity":
        if compare(farthest, ONE) > 0:
            sheet.warn("A distance above 1 gives a negative similarity weight. This weighting suits 'metric: cosine'.")
        rule = SIMILARITY
    if rule is None:
        return {row: sheet.found(WEIGHT, 1, row=row, because="all count alike") for row in distances}
    return {row: sheet.step(rule, row=row, d=d, **inputs) for row, d in distances.items()}


def decide(sheet: Sheet, problem: Problem, data: Dataset, distances: Mapping[str, Step]) -> Step:
    rows = {row.name: row for row in data.rows}
    usable = {name: d for name, d in distances.items() if d.value is not UNDEFINED}
    if len(usable) < len(distances):
        sheet.note(
            "A distance is undefined where a vector is all zeros or no feature is shared; such rows cannot vote."
        )
    if not usable:
        return sheet.found(PREDICTION, UNDEFINED, uses=distances.values(), because="no distance is defined")
    k = min(problem.k, len(usable))
    if problem.include_ties:
        kth = sorted(usable.values(), key=by_value)[k - 1]
        k = sum(compare(d, kth) <= 0 for d in usable.values())
    neighbours = sheet.rank(NEIGHBOURS, "min", usable, keep=k)
    voters = (
        sorted(usable, key=lambda name: by_value(usable[name])) if sheet.slipped(EVERY_ROW_VOTES) else neighbours.value
    )
    w = weights(sheet, problem, {name: distances[name] for name in voters})
    weighted = problem.weighting != "majority"
    lines = [[name, data.y(rows[name]), mark(d, name in w), *[w.get(name)] * weighted] for name, d in distances.items()]
    shown = lines if len(lines) <= 24 else [line for line in lines if line[0] in w]
    sheet.table(["row", data.target, "distance", *["weight"] * weighted], shown, legend="a neighbour")
    if problem.regresses(data):
        y = [rows[name].number(data.target) for name in w]
        return sheet.step(WEIGHTED_MEAN if weighted else MEAN, w=w.values(), y=y, k=len(y), uses=neighbours)
    # Classes stand in the order of their nearest neighbours, which settles a tie.
    classes = dict.fromkeys([*(data.y(rows[name]) for name in w), *data.present_classes()])
    votes = {
        c: sheet.step(VOTE, class_=c, w=[w[name] for name in w if data.y(rows[name]) == c], uses=neighbours)
        for c in classes
    }
    return sheet.choose(PREDICTION, "max", votes, tie="the one with the nearest neighbour is taken")


@dataclass(frozen=True)
class Neighbours:
    problem: Problem
    data: Dataset
    space: Space | None = None
    scaler: Scaler | None = None
    given: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # distances by query, then row

    def predict(self, sheet: Sheet, query: Row) -> Step:
        sheet = sheet.at(query=query.name)
        if self.space is None:
            given = DISTANCE.but(minor=True)
            distances = {
                row: sheet.found(given, d, row=row, because="given") for row, d in self.given[query.name].items()
            }
            return decide(sheet, self.problem, self.data, distances)
        if self.scaler:
            query = self.scaler.scale(sheet, query)
            self.scaler.show(sheet, [query])
        for feature in self.data.features:
            if query.has(feature) and feature not in self.data.numeric and feature not in self.space.ranks:
                self.data.known_label(sheet, query, feature)
        x = self.space.point(query)
        distances = {
            row.name: self.space.distance(sheet, DISTANCE, x, self.space.point(row), row=row.name)
            for row in self.data.rows
        }
        return decide(sheet, self.problem, self.data, distances)

    def confidence(self, sheet: Sheet, query: Row, prediction: Step) -> Step:
        votes = prediction.candidates
        return (
            sheet.step(SHARE, query=query.name, vote=votes[prediction.value], votes=votes.values())
            if votes
            else prediction
        )


def check_k(problem: Problem, data: Dataset) -> None:
    if problem.k > len(data.rows):
        cause = f"k is {problem.k}, but there {'is' if len(data.rows) == 1 else 'are'} only {counted(len(data.rows), 'row')} to learn from."
        raise ProblemError(cause, "Lower k.", "k")


def fit(sheet: Sheet, problem: Problem, data: Dataset) -> Neighbours:
    check_k(problem, data)
    space, scaler = Space.of(sheet, problem, data), None
    if problem.scale != "none":
        with sheet.section(
            "Scaling", "Features are put on one scale first, or the one with large numbers would decide."
        ):
            scaler = fit_scaler(sheet, problem.scale, data, problem.variance if problem.scale == "zscore" else "")
            if constant := scaler.constant_features():
                sheet.note(
                    f"{listing(constant)} cannot be scaled, and adds the same to every distance, so it is left out."
                )
                data = data.with_features(f for f in data.features if f not in constant)
                scaler = Scaler(scaler.rule, {f: x for f, x in scaler.inputs.items() if f not in constant})
            data = scaler.scale_rows(sheet, data)
            space = Space(problem, data, space.ranks)
    return Neighbours(problem, data, space, scaler)


def from_distances(sheet: Sheet, problem: Problem) -> Neighbours:
    if problem.distances is None or problem.labels is None:
        raise ProblemError("There is nothing to learn from.", "Give 'data', or 'distances' with 'labels'.", "distances")
    typed = problem.distances
    if isinstance(typed, list) and not any(isinstance(entry, list) for entry in typed):
        values = checked(Many[NonNegative], typed, "distances")
        names = problem.names or tuple(str(i) for i in range(1, len(values) + 1))
        same_length("names", names, "distances", len(values))
        sheet.given("distances", Given("distances", values))
        given = {"query": dict(zip(names, values, strict=True))}
    else:
        matrix = read_pairwise(sheet, "distances", typed, problem.names)
        if problem.query is None:
            raise ProblemError("A distance matrix needs a query.", "Name the rows to predict: query: [A].", "distances")
        names = matrix.names
        asked = [one_of(name, names, "row", "query") for name in checked(Labels, as_list(problem.query), "query")]
        given = {query: {name: matrix.between(query, name) for name in names if name not in asked} for query in asked}
    labels: list[str | None] = list(problem.labels)
    if len(labels) == len(names) - len(given) and given.keys() <= set(names):  # the queries' own are left out
        labels = [None if name in given else labels.pop(0) for name in names]
    same_length("labels", labels, "rows", len(names))
    whole = tuple(Row(name, {"label": label}) for name, label in zip(names, labels, strict=True))
    queries = tuple(next((row for row in whole if row.name == name), Row(name, {})) for name in given)
    data = Dataset((), ("label",), tuple(row for row in whole if row not in queries), queries, whole)
    data = replace(data, classes=tuple(data.values("label")))
    check_k(problem, data)
    return Neighbours(problem, data, given=given)


def solve(sheet: Sheet, problem: Problem) -> None:
    if has_table(problem):
        data = read_data(sheet, problem)
        sheet.foresee(len(data.rows) * len(data.queries), "query", "Ask about fewer rows.")
        model = fit(sheet, problem, data)
    else:
        model = from_distances(sheet, problem)
        data = model.data
    if not data.queries:
        raise ProblemError("k-NN has no model but its rows, so it needs a query.", "Add, say, 'query: [1, 2]'.", "data")
    regress = problem.regresses(data)
    sheet.convention("task", "regress" if regress else "classify")
    sheet.question(f"Predict {data.target} from the {counted(problem.k, 'nearest neighbour')}.")
    predict_queries(sheet, model, data, WHY, regress)
    if plots.is_drawable(data) and not regress:
        sheet.plot(lambda: plots.scatter("The rows and the query", data, square=True))


def propose(rng: Random, level: Level) -> dict[str, Any]:
    story = rng.choice(STORIES)
    features, n = by_level(level, (2, 5), (2, 6), (3, 7))
    query, *points = distinct_points(rng, n + 1, features)
    rows = [[*point, story.classes[i % 2]] for i, point in enumerate(points)]
    return {
        "title": story.title,
        "data": table_text([*story.numbers[:features], story.target], rows),
        "query": query,
        "k": 3,
        "metric": by_level(level, "manhattan", "euclidean", rng.choice(["euclidean", "manhattan"])),
        "weighting": by_level(level, "majority", rng.choice(["majority", "inverse"]), "inverse-linear"),
    }
