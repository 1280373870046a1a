"""Scores from a confusion matrix: accuracy, precision, recall and F, per class and averaged."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Literal

from mlstep.engine import UNDEFINED, ZERO, Rule, Sheet, Slip, Step, make_table
from mlstep.errors import listing
from mlstep.problem import BaseProblem, Keys, ProblemError, key, one_of, positive_label, setting, spelt_as
from mlstep.problem.types import Label, Labels, Named, Names, Positive, Rows, Whole, same_length
from mlstep.solvers.shared.activations import shaped
from mlstep.solvers.shared.learner import ACCURACY
from mlstep.solvers.shared.stories import Level, by_level

MOST_CLASSES = 50


class Counts(Keys):
    tp: Whole | None = key(None, "True positives.")
    fp: Whole | None = key(None, "False positives.")
    fn: Whole | None = key(None, "False negatives.")
    tn: Whole | None = key(None, "True negatives.")


class Problem(Counts, BaseProblem):
    matrix: Rows[Whole] | None = key(None, "The confusion matrix.")
    classes: Names | None = key(None, "The classes, in the matrix's order.")
    rows: Literal["actual", "predicted"] = setting("actual", "What the matrix's rows are.")
    actual: Labels | None = key(None, "Each instance's true class.")
    predicted: Labels | None = key(None, "Each instance's predicted class.")
    counts: Named[Counts] | None = key(None, "{class: {tp, fp, fn, tn}}.")
    positive: Label | None = key(None, "The class whose scores are the answer.")
    beta: Positive = setting(1, "How many times more recall matters than precision in F.")


def _count(name: str, formula: str, title: str, idea: str) -> Rule:
    return Rule(f"{name}[{{class_}}]", f"{name.upper()}({{class_}})", formula, f"{title} of {{class_}}", idea=idea)


MATRIX = Rule(
    "confusion",
    "confusion",
    None,
    "Confusion matrix",
    idea="Count each pair: a row for the actual class, a column for the predicted.",
)
TP = _count("tp", "diagonal", "True positives", "Take the instances of this class that were predicted as it.")
FP = _count(
    "fp", "sum(others)", "False positives", "Add the instances of other classes that were predicted as this one."
).but(
    slips=[
        Slip("precision-for-recall", "sum(across)", "Those are the false negatives. Check which way the matrix runs.")
    ]
)
FN = _count(
    "fn", "sum(others)", "False negatives", "Add the instances of this class that were predicted as another."
).but(
    slips=[
        Slip("precision-for-recall", "sum(across)", "Those are the false positives. Check which way the matrix runs.")
    ]
)
TN = _count(
    "tn", "N - TP - FP - FN", "True negatives", "Take all the instances that have nothing to do with this class."
)
TOTAL = Rule("total", "N", "sum(counts)", "Number of instances", minor=True)
ERROR = Rule("error", "error", "1 - accuracy", "Error rate", idea="The error rate is what accuracy leaves.")
BASELINE = Rule(
    "baseline",
    "baseline",
    "max(size) / N",
    "Majority baseline",
    idea="Always guessing the largest actual class gets that class right.",
    share=True,
)
SIZE = Rule("size[{class_}]", "size({class_})", "TP + FN", "Instances of {class_}", minor=True)
PRECISION = Rule(
    "precision[{class_}]",
    "P({class_})",
    "TP / (TP + FP)",
    "Precision of {class_}",
    idea="Of the instances predicted as this class, take the share that really are.",
    slips=[
        Slip(
            "precision-for-recall",
            "TP / (TP + FN)",
            "That is the recall. Precision divides by all that were predicted so.",
        )
    ],
    share=True,
)
RECALL = Rule(
    "recall[{class_}]",
    "R({class_})",
    "TP / (TP + FN)",
    "Recall of {class_}",
    idea="Of the instances that really are this class, take the share that were found.",
    slips=[
        Slip(
            "precision-for-recall", "TP / (TP + FP)", "That is the precision. Recall divides by all that really are so."
        )
    ],
    share=True,
)
SPECIFICITY = Rule(
    "specificity[{class_}]",
    "specificity({class_})",
    "TN / (TN + FP)",
    "Specificity of {class_}",
    idea="Of the instances of other classes, take the share not predicted as this one.",
    share=True,
)
F1 = Rule(
    "f[{class_}]",
    "F({class_})",
    "2 * P * R / (P + R)",
    "F-score of {class_}",
    idea="F is a harmonic mean of precision and recall, so it is high only if both are.",
    slips=[Slip("arithmetic-for-harmonic", "(P + R) / 2", "That is the ordinary mean. F is the harmonic mean.")],
)
F_BETA = F1.but(formula="(1 + beta^2) * P * R / (beta^2 * P + R)")
MACRO = Rule(
    "macro[{measure}]",
    "macro({measure})",
    "sum(score) / n_classes",
    "Macro-averaged {measure}",
    idea="Average the classes' scores, each class counting alike.",
)
WEIGHTED = Rule(
    "weighted[{measure}]",
    "weighted({measure})",
    "sum(size * score) / sum(size)",
    "Weighted {measure}",
    idea="Average the classes' scores, each by its actual size.",
    slips=[Slip("macro-for-weighted", "mean(score)", "That is the macro average. Weight each class by its size.")],
)
MICRO = Rule(
    "micro[{measure}]",
    "micro({measure})",
    "sum(TP) / (sum(TP) + sum(wrong))",
    "Micro-averaged {measure}",
    idea="Pool the counts of all the classes first, and divide once.",
    slips=[Slip("macro-for-micro", "mean(score)", "That is the macro average. For micro, add up the counts first.")],
    share=True,
)

Tallies = dict[str, dict[str, Any]]  # for each class its TP, FP, FN and, if known, TN


def read_matrix(sheet: Sheet, problem: Problem) -> tuple[Sequence[str], Any]:
    """The classes, and the confusion matrix with a row for each actual class."""
    if problem.matrix:
        n = len(problem.matrix)
        shaped(problem.matrix, n, n, "matrix", "it has a row and a column for each class")
        classes = problem.classes or (("positive", "negative") if n == 2 else tuple(map(str, range(1, n + 1))))
        same_length("classes", classes, "rows in the matrix", n)
        corner = "actual \\ predicted" if problem.rows == "actual" else "predicted \\ actual"
        sheet.given(
            "matrix",
            make_table([corner, *classes], [[c, *row] for c, row in zip(classes, problem.matrix, strict=True)]),
        )
        return classes, problem.matrix if problem.rows == "actual" else list(zip(*problem.matrix, strict=True))
    if not problem.actual or not problem.predicted:
        cure = "Give 'matrix'; or 'actual' and 'predicted'; or 'tp', 'fp', 'fn' and 'tn'; or 'counts'."
        raise ProblemError("There are no predictions to score.", cure, "actual")
    same_length("predicted", problem.predicted, "entries in 'actual'", len(problem.actual))
    classes = problem.classes or tuple(dict.fromkeys(problem.actual))
    if not problem.classes:
        classes += tuple(dict.fromkeys(c for c in problem.predicted if not spelt_as(c, classes)))
    if len(classes) > MOST_CLASSES:
        raise ProblemError(
            f"There are {len(classes)} classes; the limit is {MOST_CLASSES}.",
            "For numbers, use 'mlstep loss'.",
            "actual",
        )
    if len({c.casefold() for c in classes}) < len(classes):
        sheet.warn(f"The classes {listing(classes)} include some that differ only by case, and count as different.")
    pairs = [
        (one_of(a, classes, "class", "actual"), one_of(p, classes, "class", "predicted"))
        for a, p in zip(problem.actual, problem.predicted, strict=True)
    ]
    with sheet.section(
        "Confusion matrix", "Counting each pair of actual (row) and predicted (column) class sums up the lists."
    ):
        return classes, sheet.found(
            MATRIX, [[pairs.count((a, p)) for p in classes] for a in classes], axes=[classes] * 2
        )


def tallies_from_matrix(sheet: Sheet, classes: Sequence[str], matrix: Any) -> tuple[Tallies, Any]:
    total, tallies = sheet.step(TOTAL, counts=matrix), {}
    with sheet.section("Counts", "Each class in turn is taken as positive, and all the others as negative."):
        for i, name in enumerate(classes):
            at, others = sheet.at(class_=name), [j for j in range(len(classes)) if j != i]
            row, column = [matrix[i][j] for j in others], [matrix[j][i] for j in others]
            found = {
                "TP": at.step(TP, diagonal=matrix[i][i]),
                "FP": at.step(FP, others=column, across=row),
                "FN": at.step(FN, others=row, across=column),
            }
            tallies[name] = found | {"TN": at.step(TN, N=total, **found)}
        sheet.table(["class", "TP", "FP", "FN", "TN"], [[name, *found.values()] for name, found in tallies.items()])
    return tallies, total


def given_tally(counts: Counts, at: Any) -> dict[str, Any]:
    found = {name.upper(): getattr(counts, name) for name in ("tp", "fp", "fn", "tn")}
    if absent := [name.lower() for name in ("TP", "FP", "FN") if found[name] is None]:
        raise ProblemError(f"{listing(absent)} must be given too.", "Give tp, fp and fn, and tn if it is known.", at)
    return {name: n for name, n in found.items() if n is not None}


def read_tallies(sheet: Sheet, problem: Problem) -> tuple[Tallies, Any]:
    """Each class's counts, and the number of instances if it is known."""
    if problem.counts:
        tallies = {name: given_tally(counts, ("counts", name)) for name, counts in problem.counts.items()}
        if len(tallies) > 1:
            return tallies, sheet.step(TOTAL, counts=[(found["TP"], found["FN"]) for found in tallies.values()])
        return tallies, None
    if not any(map(problem.was_given, Counts.model_fields)):
        return tallies_from_matrix(sheet, *read_matrix(sheet, problem))
    found = given_tally(problem, next(filter(problem.was_given, Counts.model_fields)))
    if "TN" not in found:
        return {"positive": found}, None
    mirrored = {"TP": found["TN"], "FP": found["FN"], "FN": found["FP"], "TN": found["TP"]}
    return {"positive": found, "negative": mirrored}, sheet.step(TOTAL, counts=found.values())


def f_score(sheet: Sheet, problem: Problem, naming: Rule, precision: Step, recall: Step, **at: Any) -> Step:
    rule = (F1 if problem.beta == 1 else F_BETA).named_like(naming)
    scores = (precision.value, recall.value)
    if ZERO in scores and all(score in (ZERO, UNDEFINED) for score in scores):
        return sheet.found(
            rule.but(formula=None, slips=()), 0, uses=(precision, recall), because="there is no true positive", **at
        )
    return sheet.step(rule, P=precision, R=recall, beta=problem.beta, **at)


def class_scores(sheet: Sheet, problem: Problem, tallies: Tallies) -> dict[str, dict[str, Step]]:
    scores = {}
    with sheet.section(
        "Each class", "Precision asks how many alarms were true; recall, how many true cases raised one."
    ):
        for name, counts in tallies.items():
            at = sheet.at(class_=name)
            p, r = at.step(PRECISION, **counts), at.step(RECALL, **counts)
            scores[name] = {"precision": p, "recall": r, "f": f_score(at, problem, F1, p, r)}
            if "TN" in counts:
                scores[name]["specificity"] = at.step(SPECIFICITY, **counts)
        measures = ["precision", "recall", "f", "specificity"]
        sheet.table(
            ["class", "precision", "recall", "F", "specificity"],
            [[name, *map(found.get, measures)] for name, found in scores.items()],
            decimals=True,
        )
        if undefined := [
            f"the {m} of {name}" for name, found in scores.items() for m, s in found.items() if s.value is UNDEFINED
        ]:
            sheet.note(f"0/0 is undefined, and counts as 0 in an average: {listing(undefined)}.")
    return scores


def averages(
    sheet: Sheet, problem: Problem, tallies: Tallies, scores: Mapping[str, Mapping[str, Step]], sizes: Sequence[Step]
) -> list[Step]:
    minor = len(tallies) == 2  # with two classes, a question is nearly always about the positive one
    macro, micro, weighted = {}, {}, {}
    with sheet.section("Averages", "One figure for all classes can treat the classes alike, or the instances alike."):
        for measure in ("precision", "recall", "f"):
            at = sheet.at(measure=measure)
            score = [ZERO if found[measure].value is UNDEFINED else found[measure] for found in scores.values()]
            macro[measure] = at.step(MACRO.but(minor=minor), score=score, n_classes=len(score))
            if measure == "f":
                micro[measure] = f_score(at, problem, MICRO.but(minor=minor), micro["precision"], micro["recall"])
            else:
                wrong = "FP" if measure == "precision" else "FN"
                counts = {name: [found[name] for found in tallies.values()] for name in ("TP", wrong)}
                micro[measure] = at.step(MICRO.using(wrong=wrong).but(minor=minor), score=score, **counts)
            weighted[measure] = at.step(WEIGHTED.but(minor=minor), score=score, size=sizes)
        rows = [[name, *found.values()] for name, found in (("macro", macro), ("micro", micro), ("weighted", weighted))]
        sheet.table(["average", "precision", "recall", "F"], rows, decimals=True)
        naming = Rule("macro[f_of_means]", "F(macro P, macro R)", None, "F of the macro averages", minor=True)
        other = f_score(sheet, problem, naming, macro["precision"], macro["recall"])
        sheet.note("Some courses take macro F to be the F of the macro precision and recall, {f}.", f=other)
    return list(macro.values())


def solve(sheet: Sheet, problem: Problem) -> None:
    sheet.question("Score the classifier: accuracy, precision, recall and F.")
    tallies, total = read_tallies(sheet, problem)
    sizes = [sheet.step(SIZE, class_=name, **counts) for name, counts in tallies.items()]
    if total is not None:
        with sheet.section(
            "Accuracy", "Accuracy means little until it is set against always guessing the largest class."
        ):
            rule = ACCURACY.using(correct="sum(TP)", n="N")
            accuracy = sheet.step(rule, TP=[counts["TP"] for counts in tallies.values()], N=total)
            sheet.step(ERROR, accuracy=accuracy)
            sheet.step(BASELINE, size=sizes, N=total)
            sheet.answer(accuracy)
    scores = class_scores(sheet, problem, tallies)
    macro = averages(sheet, problem, tallies, scores, sizes) if len(tallies) > 1 else []
    positive = (
        positive_label(problem.positive, list(tallies), required=False)
        if len(tallies) <= 2 or problem.positive
        else None
    )
    chosen = scores.get(positive or "") or (None if macro else next(iter(scores.values())))
    sheet.answer(*([chosen[measure] for measure in ("precision", "recall", "f")] if chosen else macro))


def propose(rng: Random, level: Level) -> dict[str, Any]:
    if level == "easy":
        title = rng.choice(["A spam filter", "A smoke alarm", "A test for a rare disease"])
        return {
            "title": title,
            **dict(zip(("tp", "fp", "fn"), rng.sample(range(1, 10), 3), strict=True)),
            "tn": rng.randint(10, 20),
        }
    title, classes = rng.choice(
        [("Sorting fruit", ["apple", "pear", "plum"]), ("Naming birds by song", ["wren", "robin", "tit"])]
    )
    matrix = [[rng.randint(3, 8) if i == j else rng.randint(0, 3) for j in range(3)] for i in range(3)]
    return {
        "title": title,
        "classes": classes,
        "rows": by_level(level, "", "actual", "predicted"),
        "matrix": matrix,
        "beta": by_level(level, 1, 1, 2),
    }
