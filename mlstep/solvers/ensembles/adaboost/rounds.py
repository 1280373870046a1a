"""A round once its model is known (error, say and new weights), and the final vote."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mlstep.engine import HALF, INFINITY, ZERO, Rule, Sheet, Slip, Step, compare, mark
from mlstep.errors import listing
from mlstep.solvers.ensembles.adaboost.keys import Problem
from mlstep.solvers.ensembles.combining import ERROR_RATE, Outcome, error_of
from mlstep.solvers.shared.learner import PREDICTION

MOST_COLUMNS = 6

START = Rule(
    "start_weight", "w_1", "1 / N", "Starting weight of each row", idea="The rows share a weight of 1 equally."
)
ERROR = Rule(
    "error[{round}]",
    "ε_{round}",
    "sum(w_wrong)",
    "Weighted error in round {round}",
    idea="Add the current weights of the rows that this round's model gets wrong.",
    slips=[
        Slip("divided-by-n-again", "sum(w_wrong) / N", "You divided by {N} again. The weights already add up to 1."),
        Slip("weights-ignored", "count(w_wrong) / N", "You counted the wrong rows. Add their weights."),
    ],
)
ALPHA = Rule(
    "alpha[{round}]",
    "α_{round}",
    "1/2 * ln((1 - epsilon) / epsilon)",
    "Say (alpha) of model {round}",
    idea="The say grows with the log of the odds that the model is right.",
    slips=[
        Slip("odds-upside-down", "1/2 * ln(epsilon / (1 - epsilon))", "The odds are upside down. 1 - ε goes on top."),
        Slip("log10-for-ln", "1/2 * log10((1 - epsilon) / epsilon)", "You pressed log. Use the natural logarithm, ln."),
    ],
)
FULL_ALPHA = ALPHA.but(
    formula="ln((1 - epsilon) / epsilon)",
    slips=[Slip(slip.name, str(slip.formula).removeprefix("1/2 * "), slip.message) for slip in ALPHA.slips],
)
NOT_NORMALISED = "You did not normalise. Divide by the total, so that the new weights add up to 1."
SWAPPED = "You swapped the updates. Wrong rows gain weight, and right rows lose it."
RAISED = Rule(
    "weight[{round},{row}]",
    "w_{round}({row})",
    "w / (2 * epsilon)",
    "Weight of row {row} going into round {round}",
    idea="The wrong rows are scaled up until together they weigh 1/2.",
    where="the row was wrong",
    slips=[
        Slip("weights-not-normalised", "w * exp(alpha)", NOT_NORMALISED),
        Slip("updates-swapped", "w / (2 * (1 - epsilon))", SWAPPED),
    ],
)
LOWERED = RAISED.but(
    formula="w / (2 * (1 - epsilon))",
    idea="The right rows are scaled down until together they weigh 1/2.",
    where="the row was right",
    slips=[
        Slip("weights-not-normalised", "w * exp(-alpha)", NOT_NORMALISED),
        Slip("updates-swapped", "w / (2 * epsilon)", SWAPPED),
    ],
)
# Books that leave out the 1/2 change only the wrong rows before they normalise.
FULL_LOWERED = LOWERED.but(slips=[Slip("weights-not-normalised", "w", NOT_NORMALISED), LOWERED.slips[1]])
VOTE = Rule(
    "vote[{query}]",
    "vote({query})",
    "sum(alpha * h)",
    "Weighted vote on {query}",
    idea="Add each model's say if it predicts the positive class, and subtract it if not.",
    where="h is +1 where a model predicts the positive class, else -1",
    slips=[Slip("says-ignored", "sum(h)", "You gave each model one vote. Weight each by its alpha.")],
)
SIGN = PREDICTION.but(idea="A vote of 0 or more means the positive class.")


def say(sheet: Sheet, problem: Problem, error: Step) -> Step:
    rule = ALPHA if problem.alpha_factor == "1/2" else FULL_ALPHA
    if compare(error, ZERO) == 0:
        return sheet.found(rule.but(formula=None, slips=()), INFINITY, uses=error, because="(1 - ε)/ε has no bound")
    return sheet.step(rule, epsilon=error)


def why_stop(error: Step) -> str:
    if compare(error, ZERO) == 0:
        return "No row is wrong, so this model decides alone and boosting stops."
    if compare(error, HALF) >= 0:
        return "An error of 1/2 or more is no better than a coin, so this model is dropped and boosting stops."
    return ""


def update_rule(problem: Problem, wrong: bool) -> Rule:
    return RAISED if wrong else LOWERED if problem.alpha_factor == "1/2" else FULL_LOWERED


def explain_update(sheet: Sheet, problem: Problem) -> None:
    right = " and the right ones by exp(-α)" if problem.alpha_factor == "1/2" else ""
    sheet.note(f"This is the same as multiplying the wrong rows by exp(α){right}, then dividing by the total.")


@dataclass
class Booster:
    """The state between rounds. A model is known here only by the sign that it gives each row."""

    problem: Problem
    labels: tuple[str, str]  # the positive one first
    actual: Mapping[str, str]  # by row
    weights: dict[str, Step] = field(default_factory=dict)
    says: list[Step] = field(default_factory=list)
    signs: list[Mapping[str, int]] = field(default_factory=list)

    def label(self, sign: int) -> str:
        return self.labels[sign < 0]

    def start(self, sheet: Sheet) -> None:
        sheet.convention("positive", self.labels[0])
        with sheet.section("Starting weights", "Before any model has erred, every row matters alike."):
            self.weights = dict.fromkeys(self.actual, sheet.step(START, N=len(self.actual)))

    def play(self, sheet: Sheet, t: int, signs: Mapping[str, int], uses: Any = ()) -> bool:
        """Work round t, and tell whether another may follow."""
        at, old = sheet.at(round=t), self.weights
        wrong = dict.fromkeys(row for row in old if self.label(signs[row]) != self.actual[row])
        if wrong:
            sheet.note(f"It is wrong on {'row' if len(wrong) == 1 else 'rows'} {listing(wrong)}.")
        error = at.step(ERROR, w_wrong=[old[row] for row in wrong], N=len(old), uses=uses)
        alpha = say(at, self.problem, error)
        if compare(error, HALF) < 0:
            self.says.append(alpha)
            self.signs.append(signs)
        if because := why_stop(error):
            sheet.note(because)
            if not self.says:
                sheet.answer(error)
                sheet.note("No model is left, so every vote is 0.")
            return False
        self.weights = {
            row: sheet.step(
                update_rule(self.problem, row in wrong), round=t + 1, row=row, w=w, epsilon=error, alpha=alpha
            )
            for row, w in old.items()
        }
        if t == 1:
            explain_update(sheet, self.problem)
        lines = [
            [row, y, mark(self.label(signs[row]), row in wrong), old[row], self.weights[row]]
            for row, y in self.actual.items()
        ]
        sheet.table(["row", "actual", "predicted", "weight", "new weight"], lines, legend="wrong")
        return True

    def vote(self, sheet: Sheet, signs: Sequence[int], minor: bool = False) -> tuple[Step, Step]:
        """The weighted vote on one row, and the class that it means."""
        vote = sheet.step(VOTE.but(minor=minor), alpha=self.says, h=signs)
        sign = compare(vote, ZERO)
        because = ("the vote is below 0", "a vote of 0 counts as positive", "the vote is above 0")[sign + 1]
        return vote, sheet.found(SIGN.but(minor=minor), self.label(sign), uses=vote, because=because)

    def training_error(self, sheet: Sheet, minor: bool) -> tuple[list[Step], Step]:
        """The ensemble's prediction for each of its own rows, and its error on them."""
        narrow, outcomes, predictions = len(self.says) <= MOST_COLUMNS, [], []
        for row, y in self.actual.items():
            h = [signs[row] for signs in self.signs]
            vote, prediction = self.vote(sheet.at(query=row), h, minor)
            outcomes.append(Outcome(row, [*(f"{sign:+}" for sign in h if narrow), vote], prediction, y))
            predictions.append(prediction)
        header = ["row", *(f"h{t}" for t in range(1, len(self.says) + 1) if narrow), "vote"]
        rule = ERROR_RATE.but(title="Training error of the ensemble", minor=minor)
        return predictions, error_of(sheet, header, outcomes, False, rule)
