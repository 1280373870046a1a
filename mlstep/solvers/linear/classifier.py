"""Classifiers made of weights: one sigmoid for two classes, or a row of weights for each of several."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from mlstep.engine import HALF, Num, Rule, Sheet, Slip, Step, compare, mark, value_of
from mlstep.problem import Dataset, ProblemError, Row, key, setting
from mlstep.problem.types import Label, Probability
from mlstep.solvers.linear.descent import FINAL, DescentKeys, Run, Schedule, descend, review
from mlstep.solvers.linear.families import SIGMOID, Family, is_far, logistic, multinomial
from mlstep.solvers.linear.figures import plot_boundaries
from mlstep.solvers.linear.objective import Example, Objective, examples_of
from mlstep.solvers.shared.learner import (
    CONFIDENCE,
    PREDICTION,
    LearnerProblem,
    and_predict,
    predict_queries,
    the_queries,
)
from mlstep.solvers.shared.two_classes import two_classes
from mlstep.solvers.shared.weights import Inputs, WeightKeys

# One against all shows only its first model in full, past this many rows of working.
MOST_ROWS_SHOWN = 40
# Past this many classes or queries, a prediction is a table.
MOST_WRITTEN_OUT = 4


class LikelihoodKeys(DescentKeys):
    gradient: Literal["sum", "mean"] = setting("sum", "Whether the rows' losses and gradients are added or averaged.")


class LogisticProblem(LikelihoodKeys, WeightKeys, LearnerProblem):
    threshold: Probability = setting(HALF, "The least probability that is predicted positive.")
    positive: Label | None = key(None, "The positive class.")


DECISION = PREDICTION.but(
    formula="if(p >= threshold, positive, negative)",
    idea="Predict the positive class if its probability reaches the threshold.",
    slips=[
        Slip(
            "wrong-side-at-threshold",
            "if(p > threshold, positive, negative)",
            "The probability equals the threshold, and that counts as positive.",
        )
    ],
)
BEFORE = "Prediction for {query} before training"


def choose_class(
    sheet: Sheet, rule: Rule, classes: Sequence[str], steps: Mapping[str, Step], by: Step, tabled: bool, **at: Any
) -> Step:
    """The class whose entry of `by` is largest. If `tabled`, a table stands in for the steps' own lines."""
    choice = sheet.choose(rule, "max", dict(zip(classes, by, strict=True)), **at)
    if not tabled:
        return choice
    columns = {letter: step for letter, step in steps.items() if isinstance(step.value, tuple)}
    lines = [[mark(c, c == choice.value), *(step[i] for step in columns.values())] for i, c in enumerate(classes)]
    sheet.table(["class", *columns], lines, legend="the largest")
    return choice


@dataclass(frozen=True)
class Binary:
    data: Dataset
    objective: Objective
    weights: Any
    classes: tuple[str, str]  # the positive one first
    threshold: Num
    runs: Sequence[Run] = ()
    when: str = ""

    def predict(self, sheet: Sheet, query: Row) -> Step:
        p = self.objective.query(sheet, self.weights, query.name, self.data.vector(query), self.when)["p"]
        rule, (positive, negative) = DECISION.but(title=BEFORE) if self.when else DECISION, self.classes
        decision = sheet.step(
            rule, query=query.name, p=p, threshold=self.threshold, positive=positive, negative=negative
        )
        if not self.data.rows:  # with weights alone, the probability is what is asked
            sheet.answer(p)
        if compare(p, self.threshold) == 0:
            sheet.note("The probability equals the threshold exactly, and that counts as positive.")
        return decision

    def confidence(self, sheet: Sheet, query: Row, prediction: Step) -> Step:
        rule = CONFIDENCE if prediction.value == self.classes[0] else CONFIDENCE.but(formula="1 - p")
        return sheet.step(rule, query=query.name, p=prediction.inputs["p"], uses=prediction)

    def plot(self, sheet: Sheet) -> None:
        if 0 < self.threshold < 1:
            odds = self.threshold / (1 - self.threshold)
            plot_boundaries(sheet, self.data, self.objective.inputs, {"boundary": self.weights}, odds=odds)


@dataclass(frozen=True)
class Multiclass:
    data: Dataset
    objective: Objective
    weights: Any  # a row for each class
    runs: Sequence[Run] = ()
    when: str = ""
    outputs: dict[Step, Step] = field(default_factory=dict)  # the probabilities behind each prediction

    def predict(self, sheet: Sheet, query: Row) -> Step:
        steps = self.objective.query(sheet, self.weights, query.name, self.data.vector(query), self.when)
        rule = PREDICTION.but(title=BEFORE) if self.when else PREDICTION
        # Far out, sigmoids round to the same number, but z keeps their order.
        compared = steps["z" if is_far(steps["z"]) else "p"]
        classes = self.objective.classes
        tabled = bool(self.when) or max(len(classes), len(self.data.queries)) > MOST_WRITTEN_OUT
        prediction = choose_class(sheet, rule, classes, steps, compared, tabled, query=query.name)
        self.outputs[prediction] = steps["p"]
        if not self.data.rows:
            sheet.answer(steps["p"])
        return prediction

    def confidence(self, sheet: Sheet, query: Row, prediction: Step) -> Step:
        if prediction.value not in self.objective.classes:
            return prediction
        p = self.outputs[prediction][self.objective.classes.index(prediction.value)]
        return sheet.step(CONFIDENCE, query=query.name, p=p, uses=prediction)

    def plot(self, sheet: Sheet) -> None:
        rows = dict(zip(self.objective.classes, value_of(self.weights), strict=True))
        plot_boundaries(sheet, self.data, self.objective.inputs, rows)


def objective_of(
    keys: LikelihoodKeys,
    family: Callable[[bool], Family],
    inputs: Inputs,
    examples: Sequence[Example],
    classes: Sequence[str] = (),
) -> Objective:
    """`family` makes the family from whether the loss is a mean. With no rows, no key about training is read."""
    if not examples:
        return Objective(family(False), inputs, examples, classes=classes)
    return Objective(family(keys.gradient == "mean"), inputs, examples, keys.l2, keys.l1, classes)


def fit_logistic(sheet: Sheet, problem: LogisticProblem, data: Dataset, schedule: Schedule) -> Binary | Multiclass:
    inputs = Inputs(data.features, problem.bias_input)
    start = inputs.start(problem)

    def against_the_rest(name: str) -> Objective:
        examples = examples_of(data, inputs, [int(data.y(row) == name) for row in data.rows])
        return objective_of(problem, logistic, inputs, examples)

    if len(data.classes) <= 2:
        classes = two_classes(data, problem.positive)
        sheet.convention("positive", classes[0])
        run = descend(sheet, against_the_rest(classes[0]), start, schedule)
        return Binary(data, run.objective, run.weights, classes, problem.threshold, [run])
    check_classes(data)
    runs, why = [], "One model for each class learns to tell it (y = 1) from all the others (y = 0)."
    for i, name in enumerate(data.classes):
        prefix, title = f"class[{name}]", f"{name} against the rest"
        folded = i > 0 and len(data.rows) * len(data.classes) * schedule.epochs > MOST_ROWS_SHOWN
        with sheet.nested(prefix, title) if folded else sheet.section(title, why) as inner:
            runs.append(descend(inner or sheet.within(prefix), against_the_rest(name), start, schedule))
    forward = {"z": multinomial(False).forward["z"], "p": SIGMOID.but(title="Sigmoids {when}")}
    together = Objective(replace(logistic(False), forward=forward), inputs, (), classes=data.classes)
    with sheet.section("One against all", "Each class has its own sigmoid, and they need not add up to 1."):
        rule = FINAL.but(idea="Stack the classes' weights, a row each.", minor=not schedule.epochs)
        weights = sheet.found(rule, [run.weights for run in runs], axes=together.axes)
    return Multiclass(data, together, weights, runs)


def check_classes(data: Dataset) -> None:
    if data.rows and data.target_has_decimals():
        cause = f"'{data.target}' holds quantities, not classes."
        raise ProblemError(cause, f"Use linreg, or add 'categorical: [{data.target}]' if they are labels.", "data")


def predict_untrained(sheet: Sheet, model: Any, start: Any) -> None:
    """Predict the queries with the starting weights, if there was any training."""
    queries = model.data.queries
    if model.runs[0].losses and queries:
        untrained = replace(model, weights=start, when=" before training")
        with sheet.section("With the starting weights", "For comparison, this is what the untrained model predicts."):
            for query in queries:
                with sheet.section(f"For {query.name}", repeated=True) if len(queries) > 1 else nullcontext():
                    untrained.predict(sheet.within("before"), query)


def report(
    sheet: Sheet, model: Binary | Multiclass, score: Callable[[Sheet, Run], list[Step]] = review, what: str = "loss"
) -> None:
    """What follows training. `score` gives a run's `what` from the start to the end."""
    data, run = model.data, model.runs[0]
    if run.losses:
        sheet.answer(model.weights)
    if len(model.runs) == 1:
        sheet.answer(*score(sheet, run)[-1:])
    else:
        with sheet.section(f"Each model's {what}", "Each model is scored on its own two-class problem."):
            lines: list[list[Any]] = []
            for name, each in zip(data.classes, model.runs, strict=True):
                with sheet.nested(f"class[{name}]", f"The {what} of {name} against the rest") as inner:
                    scores = score(inner, each)
                lines.append([name, scores[0], scores[-1]])
            sheet.table(["class", "at the start", "at the end"], lines)
            sheet.answer(*([] if run.losses else [line[-1] for line in lines]))
    predict_untrained(sheet, model, run.start if len(model.runs) == 1 else [run.start] * len(model.runs))
    why = "The probability of the positive class is compared with the threshold."
    predict_queries(sheet, model, data, why if isinstance(model, Binary) else "The class with the largest p wins.")
    model.plot(sheet)


def question(data: Dataset, model: str, trains: bool) -> str:
    if not data.rows:
        return f"Predict {the_queries(data)} by {model} with these weights."
    task = f"Train {model} to predict {data.target}" if trains else f"Score the rows by {model} with these weights"
    return task + and_predict(data)
