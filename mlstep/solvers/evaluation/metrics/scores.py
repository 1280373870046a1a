"""Accuracy, each class's scores, and their averages."""

from collections.abc import Mapping, Sequence
from typing import Any

from mlstep.engine import UNDEFINED, ZERO, Rule, Sheet, Slip, Step, compare
from mlstep.errors import listing
from mlstep.solvers.evaluation.metrics.keys import Problem
from mlstep.solvers.evaluation.metrics.tallies import Tallies, read_tallies
from mlstep.solvers.shared.learner import ACCURACY

ERROR = Rule("error", "error", "1 - accuracy", "Error rate", idea="The error rate is what accuracy leaves.")
BASELINE = Rule(
    "baseline",
    "baseline",
    "max(size) / N",
    "Majority baseline",
    idea="Always guessing the largest actual class gets that class right.",
    where="size is each actual class's number of instances, its TP + FN",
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
    "macro({score_})",
    "sum(score) / n_classes",
    "Macro-averaged {score_}",
    idea="Average the classes' scores, each class counting alike.",
)
WEIGHTED = Rule(
    "weighted[{measure}]",
    "weighted({score_})",
    "sum(size * score) / sum(size)",
    "Weighted {score_}",
    idea="Average the classes' scores, each by its actual size.",
    slips=[Slip("macro-for-weighted", "mean(score)", "That is the macro average. Weight each class by its size.")],
)
NOT_POOLED = Slip("macro-for-micro", "mean(score)", "That is the macro average. For micro, add up the counts first.")
MICRO = Rule(
    "micro[{measure}]",
    "micro({score_})",
    "sum(TP) / (sum(TP) + sum(wrong))",
    "Micro-averaged {score_}",
    idea="Pool the counts of all the classes first, and divide once.",
    slips=[NOT_POOLED],
    share=True,
)
F_OF_MEANS = Rule("macro[f_of_means]", "F(macro P, macro R)", None, "F of the macro precision and recall")
MEASURES = {"precision": "precision", "recall": "recall", "f": "F"}


def accuracy(sheet: Sheet, tallies: Tallies, sizes: Sequence[Step]) -> None:
    counts = list(tallies.by_class.values())
    if tallies.total is None:
        if len(counts) == 1:
            sheet.note("Without tn, there is no accuracy or specificity.")
            return
        sheet.note("These counts cannot come from one confusion matrix, so each class is a yes-or-no task of its own.")
        if not all("TN" in found for found in counts):
            return
    with sheet.section("Accuracy", "Accuracy means little until it is set against always guessing one class."):
        tp, tn = [found["TP"] for found in counts], [found.get("TN", 0) for found in counts]
        if tallies.total is None:
            rule = ACCURACY.using(correct="(sum(TP) + sum(TN))", n="N").but(title="Accuracy over all the tasks")
            found = sheet.step(rule, TP=tp, TN=tn, N=sum(sum(found.values()) for found in counts))
        elif len(counts) == 2:
            own = tallies.by_class.get(tallies.positive or "", counts[0])
            other = counts[own is counts[0]]
            rule = ACCURACY.using(correct="(TP + TN)", n="N")
            found = sheet.step(rule, TP=own["TP"], TN=own.get("TN", other["TP"]), N=tallies.total)
        else:
            found = sheet.step(ACCURACY.using(correct="sum(TP)", n="N"), TP=tp, N=tallies.total)
        sheet.step(ERROR, accuracy=found)
        if tallies.total is not None:
            baseline = sheet.step(BASELINE, size=sizes, N=tallies.total)
            if found.value is not UNDEFINED and compare(found, baseline) <= 0:
                sheet.note("Always guessing the largest class would be at least as accurate.")
        sheet.answer(found)


def f_score(sheet: Sheet, problem: Problem, naming: Rule, precision: Step, recall: Step, **more: Any) -> Step:
    """`more` holds the classes' own `score`s, where their mean could be taken for this one."""
    rule = (F1 if problem.beta == 1 else F_BETA).named_like(naming)
    if more:
        rule = rule.but(slips=[*rule.slips, NOT_POOLED], where="P and R are the micro precision and recall")
    scores = (precision.value, recall.value)
    # As 2 TP / (2 TP + FP + FN), F is 0 here, though the harmonic mean comes to 0/0.
    if ZERO in scores and all(score in (ZERO, UNDEFINED) for score in scores):
        return sheet.found(rule.but(formula=None, slips=()), 0, uses=(precision, recall), because="no true positive")
    return sheet.step(rule, P=precision, R=recall, beta=problem.beta, **more)


def class_scores(sheet: Sheet, problem: Problem, tallies: Tallies) -> dict[str, dict[str, Step]]:
    scores = {}
    with sheet.section("Each class", "Precision is the share of alarms that are true; recall, of cases found."):
        for name, counts in tallies.by_class.items():
            at, minor = sheet.at(class_=name), tallies.is_aside(name)
            p, r = at.step(PRECISION.but(minor=minor), **counts), at.step(RECALL.but(minor=minor), **counts)
            scores[name] = {"precision": p, "recall": r, "f": f_score(at, problem, F1.but(minor=minor), p, r)}
            if "TN" in counts:
                scores[name]["specificity"] = at.step(SPECIFICITY.but(minor=minor), **counts)
        shown = MEASURES | {m: m for found in scores.values() for m in found if m not in MEASURES}
        lines = [[name, *map(found.get, shown)] for name, found in scores.items()]
        sheet.table(["class", *shown.values()], lines, decimals=True)
        undefined = [
            f"the {shown[m]} of {c}" for c in scores for m, step in scores[c].items() if step.value is UNDEFINED
        ]
        if undefined:
            sheet.note(f"0/0 is undefined, and counts as 0 in an average: {listing(undefined)}.")
        if missed := [name for name, found in scores.items() if found["f"].formula is None]:
            sheet.note(f"With no true positive, F is taken as 0: {listing(missed)}.")
    return scores


def averages(
    sheet: Sheet, problem: Problem, tallies: Tallies, scores: Mapping[str, Mapping[str, Step]], sizes: Sequence[Step]
) -> list[Step]:
    minor = any(map(tallies.is_aside, scores))
    at = {measure: sheet.at(measure=measure, score_=called) for measure, called in MEASURES.items()}
    own = {m: [ZERO if found[m].value is UNDEFINED else found[m] for found in scores.values()] for m in MEASURES}
    with sheet.section("Averages", "Macro treats the classes alike, micro pools the counts, weighted goes by size."):
        macro = {m: at[m].step(MACRO.but(minor=minor), score=own[m], n_classes=len(scores)) for m in MEASURES}
        pooled = {m: MICRO.but(minor=minor, symbol=f"micro({called})") for m, called in MEASURES.items()}
        micro = {}
        for m, wrong in (("precision", "FP"), ("recall", "FN")):
            counts = {name: [found[name] for found in tallies.by_class.values()] for name in ("TP", wrong)}
            micro[m] = at[m].step(pooled[m].using(wrong=wrong), score=own[m], **counts)
        micro["f"] = f_score(at["f"], problem, pooled["f"], micro["precision"], micro["recall"], score=own["f"])
        weighted = {m: at[m].step(WEIGHTED.but(minor=minor), score=own[m], size=sizes) for m in MEASURES}
        rows = [[name, *found.values()] for name, found in (("macro", macro), ("micro", micro), ("weighted", weighted))]
        sheet.table(["average", *MEASURES.values()], rows, decimals=True)
        if not minor:
            sheet.note("Macro F above is the mean of the Fs. Some courses mean this by it:")
        f_score(sheet, problem, F_OF_MEANS.but(minor=minor), macro["precision"], macro["recall"])
    return [*macro.values(), micro["f"], weighted["f"]]


def solve(sheet: Sheet, problem: Problem) -> None:
    sheet.question("Score the classifier: accuracy, precision, recall and F.")
    tallies = read_tallies(sheet, problem)
    if tallies.positive not in (None, "positive"):
        sheet.convention("positive", str(tallies.positive))
        sheet.given("positive")
    sizes = [sheet.step(SIZE, class_=name, **counts) for name, counts in tallies.by_class.items()]
    accuracy(sheet, tallies, sizes)
    scores = class_scores(sheet, problem, tallies)
    overall = averages(sheet, problem, tallies, scores, sizes) if len(scores) > 1 else []
    sheet.answer(*([scores[tallies.positive][measure] for measure in MEASURES] if tallies.positive else overall))
