"""From the estimates to a posterior: by the log-odds for two classes and one covariance, else by a score each."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mlstep.engine import UNDEFINED, Rule, Sheet, Slip, Step, by_value, compare, mark
from mlstep.problem import Dataset, Row
from mlstep.solvers.classifiers.lda.estimates import Covariance, Estimates
from mlstep.solvers.shared.learner import PREDICTION

# Past this size, a score's exponential is too large or too small to hold.
_LARGEST_SCORE = 1000
_SINGULAR = "a covariance has no inverse"

LOG_ODDS = Rule(
    "log_odds[{query}]",
    "z({query})",
    "a @ x + a_0",
    "Log-odds of the positive class for {query}",
    idea="Put the query into the boundary's equation.",
    slips=[Slip("intercept-left-out", "a @ x", "You left out the intercept. Add {a_0}.")],
)
SCORE_GAP = LOG_ODDS.but(
    formula="delta_1 - delta_2", idea="Take the other class's score from the positive class's.", slips=()
)
LINEAR_SCORE = Rule(
    "score[{query},{class_}]",
    "δ({class_})",
    "a @ x + a_0",
    "Discriminant score of {class_} for {query}",
    idea="Put the query into this class's linear function.",
    slips=LOG_ODDS.slips,
)
OFFSET = Rule(
    "offset[{query},{class_}]",
    "u({class_})",
    "x - m",
    "Offset of {query} from the mean of {class_}",
    idea="Take the class's mean from the query.",
)
DISTANCE = Rule(
    "distance[{query},{class_}]",
    "D_sq({class_})",
    "u' @ S_inv @ u",
    "Squared Mahalanobis distance from {query} to {class_}",
    idea="Take the class's mean from the query, and multiply the inverse covariance by that on both sides.",
    where="u is the query less the class's mean",
    slips=[Slip("spread-ignored", "u @ u", "That is the squared Euclidean distance. Put the inverse of S between.")],
)
QUADRATIC_SCORE = LINEAR_SCORE.but(
    formula="ln(prior) - ln(det_S) / 2 - D_sq / 2",
    idea="A class gains by its prior, and loses by its width and by its squared distance from the query.",
    slips=[
        Slip("determinant-left-out", "ln(prior) - D_sq / 2", "You left out -ln(det)/2. It differs by class here."),
        Slip("prior-left-out", "-ln(det_S) / 2 - D_sq / 2", "You left out the prior. Add ln({prior})."),
    ],
)
POSTERIOR = Rule(
    "posterior[{query},{class_}]",
    "P({class_} | {query})",
    "exp(delta) / sum(exp(delta_all))",
    "Posterior of {class_} for {query}",
    idea="The scores are logarithms: take their exponentials, and scale those to add up to 1.",
)
SHIFTED_POSTERIOR = POSTERIOR.but(formula="exp(delta - largest) / sum(exp(delta_all - largest))")
SIGMOID = POSTERIOR.but(
    formula="1 / (1 + exp(-z))",
    idea="The sigmoid turns log-odds into a probability.",
    slips=[Slip("sigmoid-sign", "1 / (1 + exp(z))", "That is the other class's posterior. Use exp(-z).")],
)
COMPLEMENT = POSTERIOR.but(formula="1 - P_other", idea="The two posteriors add up to 1.")

Line = tuple[Step, Step]  # weights and intercept


@dataclass(frozen=True)
class Discriminant:
    """It has one of: a `boundary`, a line for each class, or a covariance for each class; or none, and no answer."""

    data: Dataset
    found: Estimates
    results: list[Step]  # what is asked for if there is no query
    boundary: Line | None = None
    lines: Mapping[str, Line] = field(default_factory=dict)
    covariances: Mapping[str, Covariance] = field(default_factory=dict)

    def predict(self, sheet: Sheet, query: Row) -> Step:
        sheet, x = sheet.at(query=query.name), self.data.vector(query)
        if self.boundary:
            z = sheet.step(LOG_ODDS, a=self.boundary[0], a_0=self.boundary[1], x=x)
            return _decide(sheet, self._of_two(sheet, z))
        if self.lines:
            scores = {c: sheet.step(LINEAR_SCORE, class_=c, a=a, a_0=a_0, x=x) for c, (a, a_0) in self.lines.items()}
        elif self.covariances:
            scores = self._quadratic_scores(sheet, query)
        else:
            return sheet.found(PREDICTION, UNDEFINED, uses=self.results, because=_SINGULAR)
        (one, two), several = self.found.pair, len(scores) > 2
        z = sheet.step(SCORE_GAP.but(minor=several), delta_1=scores[one], delta_2=scores[two])
        if not several:
            return _decide(sheet, self._of_two(sheet, z))
        largest = max(scores.values(), key=by_value)
        extreme = compare(abs(largest.value), _LARGEST_SCORE) > 0
        posteriors = {
            c: sheet.step(
                SHIFTED_POSTERIOR if extreme else POSTERIOR,
                class_=c,
                delta=score,
                delta_all=scores.values(),
                largest=largest,
            )
            for c, score in scores.items()
        }
        prediction = _decide(sheet, posteriors)
        lines = [[c, scores[c], mark(p, c == prediction.value)] for c, p in posteriors.items()]
        sheet.table(["class", "score", "posterior"], lines, legend="the most probable")
        return prediction

    def confidence(self, sheet: Sheet, query: Row, prediction: Step) -> Step:
        return prediction.candidates.get(prediction.value, prediction)

    def _of_two(self, sheet: Sheet, z: Step) -> dict[str, Step]:
        one, two = self.found.pair
        first = sheet.step(SIGMOID, class_=one, z=z)
        # Taking a posterior near 1 from 1 would lose the digits of the other.
        rule = SIGMOID.but(formula="1 / (1 + exp(z))", slips=()) if compare(z, 7) > 0 else COMPLEMENT
        second = sheet.step(rule, class_=two, P_other=first, z=z)
        return {c: first if c == one else second for c in self.found.means}

    def _quadratic_scores(self, sheet: Sheet, query: Row) -> dict[str, Step]:
        found, x = self.found, self.data.vector(query)
        parts: dict[str, dict[str, Any]] = {}
        for c, covariance in self.covariances.items():
            u = sheet.step(OFFSET, class_=c, x=x, m=found.means[c])
            distance = sheet.step(DISTANCE, class_=c, u=u, S_inv=covariance.inverse)
            parts[c] = {"prior": found.priors[c], "det_S": covariance.determinant, "D_sq": distance}
        return {c: sheet.step(QUADRATIC_SCORE, class_=c, **inputs) for c, inputs in parts.items()}


def _decide(sheet: Sheet, posteriors: Mapping[str, Step]) -> Step:
    if any(p.value is UNDEFINED for p in posteriors.values()):
        return sheet.found(PREDICTION, UNDEFINED, uses=posteriors.values(), because=_SINGULAR)
    return sheet.choose(PREDICTION, "max", posteriors)
