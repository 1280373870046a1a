"""Cross-validation and holdout: score a learner on rows that it was not trained on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from random import Random
from typing import Any, Literal

from mlstep.engine import Rule, Sheet, Slip, Step, Worked, mark, value_of
from mlstep.engine.numbers import add
from mlstep.errors import listing
from mlstep.problem import ColumnTypes, Dataset, ProblemError, Row, SupervisedProblem, checked, key, read_data, setting
from mlstep.problem.keys import canonical_key
from mlstep.problem.types import Flag, Labels, Many, Named, NonNegative, Variance, Whole
from mlstep.solvers.shared import learner as learners
from mlstep.solvers.shared.folds import Folds, cut_folds, other_rows, shuffled
from mlstep.solvers.shared.learner import PREDICTION, Learner, LearnerProblem
from mlstep.solvers.shared.scaling import dividing
from mlstep.solvers.shared.stories import STORIES, Level, by_level, distinct_points, table_text

MOST_SETTINGS = 200


class Problem(SupervisedProblem):
    learner: Learner = key(..., "The learner to score: {solver: knn, k: 3}.")
    method: Literal["kfold", "holdout", "leave-one-out"] = setting("kfold", "How rows are held out.")
    folds: Folds | None = key(None, "A number of folds (5, or one a row if fewer), or lists of row names.")
    split: Many[NonNegative] = setting((70, 15, 15), "Holdout: the shares for training, validation and test.")
    stratify: Flag = setting(False, "Whether each fold keeps the classes' proportions.")
    seed: Whole | None = setting(None, "Shuffles the rows first; without it they keep their order.")
    tune: Named[Labels] | None = key(None, "The learner's keys to tune, each with the values to try.")
    variance: Variance = setting("population", "Whether the spread of the scores divides by n or by n - 1.")

    def column_types(self) -> ColumnTypes:
        return self.learner.column_types()


HELD_OUT = Rule(
    "held_out[{fold}]",
    "held out({fold})",
    None,
    "Rows of fold {fold}",
    idea="Cut the rows as the conventions say; earlier folds take any rows left over.",
    kind="set",
)
SCORE = Rule("score", "score({fold})", None, "Score of fold {fold}")
MEAN = Rule(
    "mean",
    "mean",
    "sum(score) / n",
    "Mean score",
    idea="Average the folds' scores, each fold counting alike.",
    slips=[
        Slip(
            "weighted-by-size",
            "sum(size * score) / sum(size)",
            "You weighted the folds by size. Each counts alike here.",
        ),
        Slip("sum-for-mean", "sum(score)", "That is the sum. Divide by the {n} folds."),
    ],
)
SPREAD = Rule(
    "sd",
    "sd",
    "sqrt(sum((score - mean)^2) / divisor)",
    "Standard deviation of the scores",
    idea="Take the root of the mean squared distance of the scores from their mean.",
    slips=[
        Slip(
            "n-against-n-minus-1",
            "sqrt(sum((score - mean)^2) / other)",
            "You mixed up n and n - 1: see 'variance' in the conventions.",
        ),
        Slip(
            "variance-for-deviation", "sum((score - mean)^2) / divisor", "That is the variance. Take its square root."
        ),
    ],
)
BEST_SETTING = Rule(
    "best_setting", "best", None, "Best setting", idea="Take the highest accuracy, or the lowest error."
)
BEST = Rule("best[{key}]", "best({key})", None, "Best {key}", minor=True)
MODELS = Rule(
    "models",
    "models",
    "folds * settings + 1",
    "Models trained",
    idea="One model for each fold and setting, and a last one with the best setting.",
    slips=[
        Slip("final-model-forgotten", "folds * settings", "You forgot the final model, trained with the best setting.")
    ],
)


@dataclass(frozen=True)
class Trial:
    """A learner, trained on some rows and scored on others."""

    data: Dataset
    regress: bool

    def predictions(
        self, sheet: Sheet, prefix: str, learner: LearnerProblem, train: Dataset, rows: Sequence[Row]
    ) -> list[Step]:
        with sheet.nested(prefix, f"Training and predicting: {prefix}") as inner:
            model = learners.fit(inner, learner, replace(train, queries=tuple(rows)))
            return [model.predict(inner, row) for row in rows]

    def score(
        self, sheet: Sheet, prefix: str, fold: str, learner: LearnerProblem, train: Dataset, rows: Sequence[Row]
    ) -> Step:
        found = self.predictions(sheet, prefix, learner, train, rows)
        naming = SCORE.but(symbol="MSE({fold})" if self.regress else "accuracy({fold})")
        if not fold.isdigit():
            naming = naming.but(title="Score on the {fold} rows")
        return learners.score(sheet.within(prefix), self.data, rows, found, self.regress, naming, fold=fold)


def cross_validate(
    sheet: Sheet, problem: Problem, trial: Trial, learner: LearnerProblem, folds: Sequence[Sequence[Row]]
) -> tuple[Step, Step]:
    scores = []
    for i, rows in enumerate(folds, 1):
        with sheet.section(f"Fold {i}", "A model trained on the other folds predicts this fold's rows.", repeated=True):
            scores.append(trial.score(sheet, f"fold[{i}]", str(i), learner, other_rows(trial.data, rows), rows))
    with sheet.section("Over all folds", "The mean is the estimate, and the spread says how far to trust it."):
        mean = sheet.step(
            MEAN.but(title="Mean squared error" if trial.regress else "Mean accuracy"),
            score=scores,
            n=len(scores),
            size=map(len, folds),
        )
        return mean, sheet.step(dividing(SPREAD, problem.variance), score=scores, mean=mean, n=len(scores))


def settings(sheet: Sheet, problem: Problem) -> dict[str, tuple[dict[str, str], LearnerProblem]]:
    """Each combination of the tuned values by name, with the learner that has them."""
    tune, found = {canonical_key(name): values for name, values in (problem.tune or {}).items()}, {}
    if prod(map(len, tune.values())) > MOST_SETTINGS:
        raise ProblemError(f"There are more than {MOST_SETTINGS} settings to try.", "Try fewer values.", "tune")
    for values in product(*tune.values()):
        typed = dict(zip(tune, values, strict=True))
        read = checked(type(problem.learner), typed, "tune")
        learner = problem.learner.model_copy(update={name: read.__dict__[name] for name in typed})
        found[",".join(f"{name}={value}" for name, value in typed.items())] = (typed, learner)
    for name in tune:
        sheet.convention(f"learner.{name}", "tuned")
    return found


def tuned(
    sheet: Sheet, problem: Problem, trial: Trial, folds: int, score: Callable[[Sheet, LearnerProblem], Step]
) -> LearnerProblem:
    tried, scores = settings(sheet, problem), {}
    with sheet.section("Tuning", "Every setting is scored on the same held-out rows, and the best is kept."):
        for name, (_, learner) in tried.items():
            with sheet.nested(f"setting[{name}]", f"With {name}") as inner:
                scores[name] = score(inner, learner)
        winner = sheet.choose(BEST_SETTING, "min" if trial.regress else "max", scores)
        if winner.value not in tried:
            raise ProblemError("No setting gives a defined score.", "Check the learner on its own.", "tune")
        lines = [[name, mark(step, name == winner.value)] for name, step in scores.items()]
        sheet.table(["setting", "MSE" if trial.regress else "accuracy"], lines, decimals=True, legend="the best")
        typed, learner = tried[winner.value]
        sheet.answer(*(sheet.found(BEST, value, key=name, uses=winner) for name, value in typed.items()))
        sheet.answer(sheet.step(MODELS, folds=folds, settings=len(tried)))
    return learner


def by_folds(sheet: Sheet, problem: Problem, trial: Trial) -> LearnerProblem:
    data = trial.data
    if problem.method == "leave-one-out":
        folds = cut_folds(data, len(data.rows))
    elif isinstance(problem.folds, tuple):
        folds = cut_folds(data, problem.folds)
    else:
        folds = cut_folds(data, problem.folds or min(5, len(data.rows)), problem.stratify, problem.seed)
    with sheet.section("The folds", "Each row is held out exactly once."):
        rule = HELD_OUT.but(
            minor=problem.method != "kfold" or isinstance(problem.folds, tuple) or problem.was_given("seed")
        )
        sheet.table(
            ["fold", "rows"],
            [[i, sheet.found(rule, [row.name for row in rows], fold=i)] for i, rows in enumerate(folds, 1)],
        )
    if problem.tune:
        return tuned(
            sheet, problem, trial, len(folds), lambda at, learner: cross_validate(at, problem, trial, learner, folds)[0]
        )
    sheet.answer(*cross_validate(sheet, problem, trial, problem.learner, folds))
    return problem.learner


def holdout_parts(problem: Problem, data: Dataset) -> tuple[list[Row], list[Row], list[Row]]:
    shares = problem.split if len(problem.split) != 2 else (problem.split[0], 0, problem.split[1])
    total = add(*value_of(shares))
    if len(shares) != 3 or total not in (1, 100):
        raise ProblemError(
            "'split' must be two or three shares that add up to 100.", "Write, say, [70, 15, 15].", "split"
        )
    rows = list(data.rows) if problem.seed is None else shuffled(data.rows, Random(problem.seed))
    parts: tuple[list[Row], list[Row], list[Row]] = ([], [], [])
    for group in [[row for row in rows if data.y(row) == c] for c in data.classes] if problem.stratify else [rows]:
        validation, test = (int(len(group) * share / total) for share in shares[1:])
        cuts = (0, len(group) - validation - test, len(group) - test, len(group))
        for part, start, end in zip(parts, cuts, cuts[1:], strict=False):
            part += group[start:end]
    if not parts[0] or not (parts[1] if problem.tune else parts[1] + parts[2]):
        sizes = listing(str(len(part)) for part in parts)
        raise ProblemError(
            f"The split leaves {sizes} rows for training, validation and test.", "Hold out larger shares.", "split"
        )
    return parts


def by_holdout(sheet: Sheet, problem: Problem, trial: Trial) -> LearnerProblem:
    train, validation, test = holdout_parts(problem, trial.data)
    with sheet.section("The split", "Training rows fit the model, validation rows choose it, and test rows judge it."):
        rule = HELD_OUT.but(
            id="rows[{fold}]",
            symbol="{fold}",
            title="The {fold} rows",
            idea="Round the validation and test sizes down; training takes the rest, from the top.",
            minor=problem.was_given("seed"),
        )
        parts = {"training": train, "validation": validation, "test": test}
        sheet.table(
            ["part", "rows"],
            [[name, sheet.found(rule, [row.name for row in rows], fold=name)] for name, rows in parts.items() if rows],
        )
    learner, fitted_on = problem.learner, trial.data.subset(train)
    if problem.tune:
        learner = tuned(
            sheet,
            problem,
            trial,
            1,
            lambda at, each: trial.score(at, "validation", "validation", each, fitted_on, validation),
        )
    for name in ("test",) if problem.tune else ("validation", "test"):
        if parts[name]:
            with sheet.section(f"The {name} rows", "The model trained on the training rows predicts these."):
                sheet.answer(trial.score(sheet, name, name, learner, fitted_on, parts[name]))
    return learner


def solve(sheet: Sheet, problem: Problem) -> None:
    data = read_data(sheet, problem)
    with learners.blaming("learner"):
        trial = Trial(data, problem.learner.regresses(data))
    goal = f"Choose {listing(problem.tune)} for" if problem.tune else "Score"
    sheet.question(f"{goal} the learner by {'holdout' if problem.method == 'holdout' else 'cross-validation'}.")
    learner = (by_holdout if problem.method == "holdout" else by_folds)(sheet, problem, trial)
    if data.queries:
        with sheet.section("Prediction", "The final model is trained on all the rows."):
            rule = PREDICTION.but(idea="Train the learner on all the rows, and predict.")
            for query, found in zip(
                data.queries, trial.predictions(sheet, "final", learner, data, data.queries), strict=True
            ):
                sheet.answer(sheet.found(rule, found, query=query.name))


def propose(rng: Random, level: Level) -> dict[str, Any]:
    story = rng.choice(STORIES)
    n, folds = by_level(level, (5, 2), (7, 3), (9, 3))
    rows = [[x, story.classes[(x < 15) != (rng.random() < 0.25)]] for (x,) in distinct_points(rng, n, 1, high=30)]
    keys = {"title": story.title, "data": table_text([story.numbers[0], story.target], rows), "folds": folds}
    return (
        keys
        | {"learner": {"solver": "knn", "metric": "manhattan"}}
        | ({"tune": {"k": [1, 3]}} if level == "hard" else {})
    )


def suits(solution: Worked, level: Level) -> bool:
    return level == "hard" or solution.steps["sd"].value != 0
