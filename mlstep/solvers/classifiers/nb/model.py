"""Priors, likelihoods, and the scores that they give a query."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from mlstep.engine import UNDEFINED, Rule, Sheet, Slip, Step, value_of
from mlstep.engine.numbers import add, is_symbolic
from mlstep.errors import KeyPath, listing
from mlstep.problem import Dataset, ProblemError, Row, has_table, one_of, read_data, read_queries_alone
from mlstep.problem.types import sums_to_one
from mlstep.solvers.classifiers.nb import categorical, gaussian, words
from mlstep.solvers.classifiers.nb.keys import Problem
from mlstep.solvers.shared.learner import PREDICTION, predict_queries

T = TypeVar("T")

COUNT = Rule("count[{class_}]", "n({class_})", None, "Rows of class {class_}", minor=True)
PRIOR = Rule(
    "prior[{class_}]",
    "P({class_})",
    "n_c / N",
    "Prior of {class_}",
    idea="The prior is the share of all the rows that are of this class.",
    share=True,
)
SMOOTHED_PRIOR = PRIOR.but(
    formula="(n_c + alpha) / (N + alpha * n_classes)",
    idea="Every class gets alpha pretend rows.",
    slips=[Slip("no-smoothing", "n_c / N", "You used the plain count, but this problem smooths the priors too.")],
)
SCORE = Rule(
    "score[{query},{class_}]",
    "score({class_})",
    "prior * prod(likelihood)",
    "Score of {class_} for {query}",
    idea="Multiply the class's prior by its likelihood for each feature that the query gives.",
    slips=[Slip("prior-left-out", "prod(likelihood)", "You left out the prior. Multiply by {prior} too.")],
)
POSTERIOR = Rule(
    "posterior[{query},{class_}]",
    "P({class_} | {query})",
    "score / sum(scores)",
    "Posterior of {class_} for {query}",
    idea="Divide the score by the sum of all the scores, so that they add up to 1.",
    slips=[Slip("score-for-posterior", "score", "That is the score. Divide it by the sum of all the scores.")],
)


class Feature(Protocol):
    def factors(self, sheet: Sheet, query: Row, class_: str) -> list[Step]: ...

    def learnt(self) -> list[Step]:
        """The steps that are this feature's part of the model."""


@dataclass(frozen=True)
class NaiveBayes:
    priors: Mapping[str, Step]
    features: Sequence[Feature]
    posteriors: dict[Step, Step] = field(default_factory=dict)  # of each prediction

    def predict(self, sheet: Sheet, query: Row) -> Step:
        sheet = sheet.at(query=query.name)
        factors = {c: [p for feature in self.features for p in feature.factors(sheet, query, c)] for c in self.priors}
        scores = {c: sheet.step(SCORE, class_=c, prior=self.priors[c], likelihood=factors[c]) for c in self.priors}
        posteriors = {c: sheet.step(POSTERIOR, class_=c, score=s, scores=scores.values()) for c, s in scores.items()}
        if all(score.value == 0 for score in scores.values()):
            sheet.note(
                "Every class has a likelihood of 0 for some feature, so none can win. Smoothing would mend that."
            )
            return sheet.found(PREDICTION, UNDEFINED, uses=scores.values(), because="every score is 0")
        if any(is_symbolic(score.value) for score in scores.values()):
            sheet.note("ε is tiny, so the score with the lower power of ε is the larger.")
        if undefined := [c for c, score in scores.items() if score.value is UNDEFINED]:
            sheet.note(f"No row of {listing(undefined)} gives one of these features, so a likelihood is 0/0.")
        prediction = sheet.choose(PREDICTION, "max", scores)
        self.posteriors[prediction] = posteriors.get(prediction.value, prediction)
        return prediction

    def confidence(self, sheet: Sheet, query: Row, prediction: Step) -> Step:
        return self.posteriors.get(prediction, prediction)


def by_class(given: Mapping[str, T], classes: Sequence[str], at: KeyPath) -> dict[str, T]:
    found = {one_of(typed, classes, "class", at): value for typed, value in given.items()}
    if absent := [c for c in classes if c not in found]:
        raise ProblemError(f"'{at[-1]}' has nothing for class {listing(absent)}.", "Give every class.", at)
    return {c: found[c] for c in classes}


def priors(sheet: Sheet, problem: Problem, sizes: Mapping[str, Step], classes: Sequence[str]) -> dict[str, Step]:
    if problem.priors:
        sums_to_one(problem.priors.values(), "The priors", "priors")
        given = by_class(problem.priors, classes, ("priors",))
        return {
            c: sheet.found(PRIOR.but(formula=None, minor=True), given[c], class_=c, because="given")
            for c in sizes or given
        }
    total = add(*value_of(list(sizes.values())))
    with sheet.section("Priors", "Before looking at any feature, a class is as likely as it is common."):
        smoothed = (problem.smoothing == "laplace" or problem.was_given("smooth_priors")) and problem.smooth_priors
        rule, extra = (SMOOTHED_PRIOR, {"alpha": problem.alpha, "n_classes": len(sizes)}) if smoothed else (PRIOR, {})
        return {c: sheet.step(rule, class_=c, n_c=n, N=total, **extra) for c, n in sizes.items()}


def likelihood_section(sheet: Sheet) -> Any:
    return sheet.section("Likelihoods", "Features are taken as independent within a class, so each is counted alone.")


def show_likelihoods(
    sheet: Sheet, data: Dataset, features: Sequence[categorical.Categorical], classes: Sequence[str]
) -> None:
    lines = [
        [f"{feature.feature} = {value}", *map(steps.get, classes)]
        for feature in features
        for value, steps in feature.likelihoods.items()
        if categorical.is_needed(data, feature.feature, value)
    ]
    if lines:
        sheet.table(["", *classes], lines)


def fit(sheet: Sheet, problem: Problem, data: Dataset) -> NaiveBayes:
    classes = data.present_classes()
    sizes = {c: sheet.count(COUNT, (row.name for row in data.of_class(c)), class_=c) for c in classes}
    prior = priors(sheet, problem, sizes, data.classes)
    if problem.model != "categorical":
        with likelihood_section(sheet):
            return NaiveBayes(prior, [words.from_rows(sheet, problem, data, sizes)])
    for typed in problem.values or ():
        one_of(typed, data.features, "feature", ("values", typed))
    features: dict[str, Feature] = {}
    if labels := [feature for feature in data.features if feature not in data.numeric]:
        with likelihood_section(sheet):
            counted = [categorical.from_rows(sheet, problem, data, feature, sizes) for feature in labels]
            show_likelihoods(sheet, data, counted, classes)
            features |= {feature.feature: feature for feature in counted}
    if numeric := [feature for feature in data.features if feature in data.numeric]:
        with sheet.section("Gaussians", "Numbers cannot be counted like labels, so each class gets a normal curve."):
            features |= {g.feature: g for g in gaussian.from_rows(sheet, problem, data, numeric, classes)}
    return NaiveBayes(prior, [features[feature] for feature in data.features])


def from_summary(sheet: Sheet, problem: Problem) -> tuple[NaiveBayes, Dataset]:
    counts, given, gaussians = problem.counts or {}, problem.likelihoods or {}, problem.gaussians or {}
    if not (problem.class_counts or problem.priors) or (counts and not problem.class_counts):
        cure = "Give 'data'; or 'class_counts' with 'counts'; or 'priors' with 'likelihoods' or 'gaussians'."
        raise ProblemError("There is nothing to learn from.", cure, "counts")
    names = [*counts, *given, *gaussians]
    if len(set(names)) < len(names):
        raise ProblemError("A feature is described twice.", "Keep one description of each.", "gaussians")
    classes = list(problem.class_counts or problem.priors or ())
    classes = list(by_class(dict.fromkeys(classes), problem.classes or classes, ("classes",)))
    if problem.class_counts and not any(problem.class_counts.values()):
        raise ProblemError("The classes have no rows.", "Give each class's number of rows.", "class_counts")
    data = read_queries_alone(sheet, problem, names, classes)
    class_counts = by_class(problem.class_counts, classes, ("class_counts",)) if problem.class_counts else {}
    sizes = {c: sheet.found(COUNT, n, class_=c, because="given") for c, n in class_counts.items()}
    prior = priors(sheet, problem, sizes, classes)
    labels = []
    if counts or given:
        with likelihood_section(sheet):
            for name, table in counts.items():
                labels.append(
                    categorical.from_counts(
                        sheet, problem, data, name, by_class(table, classes, ("counts", name)), sizes
                    )
                )
            for name, shares in given.items():
                labels.append(
                    categorical.from_likelihoods(sheet, problem, name, by_class(shares, classes, ("likelihoods", name)))
                )
            show_likelihoods(sheet, data, labels, classes)
    curves = [
        gaussian.Gaussians(
            name, {c: (g.mean, problem.sd or g.sd) for c, g in by_class(table, classes, ("gaussians", name)).items()}
        )
        for name, table in gaussians.items()
    ]
    return NaiveBayes(prior, [*labels, *curves]), data


def solve(sheet: Sheet, problem: Problem) -> None:
    if has_table(problem):
        data = read_data(sheet, problem)
        model = fit(sheet, problem, data)
    else:
        model, data = from_summary(sheet, problem)
    if data.queries:
        sheet.question(
            "Classify the query by naive Bayes." if len(data.queries) == 1 else "Classify each query by naive Bayes."
        )
        predict_queries(sheet, model, data, "By Bayes' rule, the class with the largest score is the most probable.")
    else:
        sheet.question("Fit a naive Bayes model.")
        sheet.answer(*model.priors.values(), *(step for feature in model.features for step in feature.learnt()))
