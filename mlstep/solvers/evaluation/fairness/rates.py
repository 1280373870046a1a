"""Each group's rates: from lists, from counts, or as given."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from mlstep.engine import UNDEFINED, Rule, Sheet, Slip, Step, make_table
from mlstep.errors import listing
from mlstep.problem import ProblemError
from mlstep.solvers.evaluation.fairness.keys import Counts, GivenRates

OVERALL = "overall"
NAMES = {"positive_rate": "positive rate", "tpr": "TPR", "fpr": "FPR", "ppv": "PPV"}


@dataclass(frozen=True)
class Rate:
    groups: Mapping[str, Step]
    overall: Step | None


def _count(name: str, title: str, actual: str, predicted: str) -> Rule:
    idea = f"Count this group's instances that are {actual} and were predicted {predicted}."
    return Rule(f"{name.lower()}[{{group}}]", f"{name}({{group}})", None, f"{title} in group {{group}}", idea=idea)


# By whether an instance is positive, and whether it is predicted so.
CELLS = {
    (True, True): _count("TP", "True positives", "positive", "positive"),
    (False, True): _count("FP", "False positives", "negative", "positive"),
    (True, False): _count("FN", "False negatives", "positive", "negative"),
    (False, False): _count("TN", "True negatives", "negative", "negative"),
}
COUNTS = ("TP", "FP", "FN", "TN")
TOTAL = Rule("total[{cell}]", "{cell}", "sum(n)", "{cell} over all groups", minor=True)


def _rate(name: str, title: str, formula: str, idea: str, slip: Slip) -> Rule:
    symbol, title = f"{NAMES[name]}({{group}})", f"{title} of group {{group}}"
    return Rule(f"{name}[{{group}}]", symbol, formula, title, idea=idea, slips=[slip], share=True)


RATES = {
    "positive_rate": _rate(
        "positive_rate",
        "Positive rate",
        "(TP + FP) / (TP + FP + FN + TN)",
        "Take the share that is predicted positive, rightly or not.",
        Slip(
            "actual-for-predicted",
            "(TP + FN) / (TP + FP + FN + TN)",
            "That is the share that really is positive. Count those predicted positive.",
        ),
    ),
    "tpr": _rate(
        "tpr",
        "True positive rate",
        "TP / (TP + FN)",
        "Of those who really are positive, take the share predicted positive.",
        Slip("precision-for-recall", "TP / (TP + FP)", "That is the PPV. Divide by those who really are positive."),
    ),
    "fpr": _rate(
        "fpr",
        "False positive rate",
        "FP / (FP + TN)",
        "Of those who really are negative, take the share predicted positive.",
        Slip("predicted-below", "FP / (TP + FP)", "You divided by those predicted positive. Use the real negatives."),
    ),
    "ppv": _rate(
        "ppv",
        "Precision (PPV)",
        "TP / (TP + FP)",
        "Of those predicted positive, take the share that really is positive.",
        Slip("recall-for-precision", "TP / (TP + FN)", "That is the TPR. Divide by those predicted positive."),
    ),
}
MEAN_OF_GROUPS = Slip("mean-of-groups", "mean(rates)", "You averaged the groups' rates. Add up their counts first.")
COMPARABLE = "Rates, unlike counts, can be compared between groups of different sizes."
_LACKS = {"positive_rate": "instances", "tpr": "real positives", "fpr": "real negatives", "ppv": "predicted positives"}


def overall_rule(name: str) -> Rule:
    rule = RATES[name]
    return rule.but(
        id=f"{name}[{OVERALL}]",
        symbol=f"{NAMES[name]}({OVERALL})",
        title=rule.title.replace("of group {group}", "over all groups"),
        slips=[*rule.slips, MEAN_OF_GROUPS],
    )


def from_predictions(sheet: Sheet, groups: Sequence[str], is_positive: Sequence[bool]) -> dict[str, Rate]:
    """Without the true classes, only the positive rate can be found."""
    name, sizes, chosen = "positive_rate", Counter(groups), Counter(compress(groups, is_positive))
    share = {"formula": "positives / n", "where": "positives counts those predicted positive", "slips": ()}
    with sheet.section("Rates", COMPARABLE):
        own = {g: sheet.step(RATES[name].but(**share), group=g, positives=chosen[g], n=n) for g, n in sizes.items()}
        overall = sheet.step(overall_rule(name).but(**share), positives=chosen.total(), n=len(groups))
    return {name: Rate(own, overall)}


def from_lists(sheet: Sheet, groups: Sequence[str], outcomes: Sequence[tuple[bool, bool]]) -> dict[str, Rate]:
    rows: dict[str, dict[tuple[bool, bool], list[str]]] = {group: {cell: [] for cell in CELLS} for group in groups}
    for i, (group, outcome) in enumerate(zip(groups, outcomes, strict=True), 1):
        rows[group][outcome].append(str(i))
    with sheet.section("Counts", "Each group gets a confusion matrix of its own."):
        counts = {g: [sheet.count(rule, rows[g][cell], group=g) for cell, rule in CELLS.items()] for g in rows}
        sheet.table(["group", *COUNTS], [[group, *cells] for group, cells in counts.items()])
    return _from_counts(sheet, counts)


def from_counts(sheet: Sheet, given: Mapping[str, Counts]) -> dict[str, Rate]:
    counts = {group: [c.tp, c.fp, c.fn, c.tn] for group, c in given.items()}
    sheet.given("counts", make_table(["group", *COUNTS], [[group, *cells] for group, cells in counts.items()]))
    return _from_counts(sheet, counts)


def _from_counts(sheet: Sheet, counts: Mapping[str, Sequence[Any]]) -> dict[str, Rate]:
    with sheet.section("Rates", COMPARABLE):
        by_cell = zip(COUNTS, zip(*counts.values(), strict=True), strict=True)
        totals: dict[str, Any] = {cell: sheet.step(TOTAL, cell=cell, n=n) for cell, n in by_cell}
        rates = {}
        for name, rule in RATES.items():
            groups = {g: sheet.step(rule, group=g, **dict(zip(COUNTS, n, strict=True))) for g, n in counts.items()}
            rates[name] = Rate(groups, sheet.step(overall_rule(name), rates=groups.values(), **totals))
        lines = [[group, *(rate.groups[group] for rate in rates.values())] for group in counts]
        pooled = [OVERALL, *(rate.overall for rate in rates.values())]
        sheet.table(["group", *NAMES.values()], [*lines, pooled], decimals=True)
        for name, rate in rates.items():
            if empty := [group for group, step in rate.groups.items() if step.value is UNDEFINED]:
                sheet.note(f"With no {_LACKS[name]} in {listing(empty)}, the {NAMES[name]} there is 0/0: undefined.")
    return rates


def from_given(sheet: Sheet, given: GivenRates) -> dict[str, Rate]:
    rates = {}
    for name in RATES:
        if shares := getattr(given, name):
            rule = RATES[name].but(formula=None, slips=(), minor=True)
            named = {OVERALL if group.casefold() == OVERALL else group: p for group, p in shares.items()}
            steps = {group: sheet.found(rule, p, group=group, because="given") for group, p in named.items()}
            overall = steps.pop(OVERALL, None)
            if not steps:
                raise ProblemError(f"'{name}' has no group.", "Give each group's rate.", ("rates", name))
            rates[name] = Rate(steps, overall)
    if not rates:
        raise ProblemError("'rates' is empty.", f"Give some of {listing(RATES)}.", "rates")
    groups = list(dict.fromkeys(group for rate in rates.values() for group in rate.groups))
    for name, rate in rates.items():
        if absent := [group for group in groups if group not in rate.groups]:
            sheet.warn(f"'{name}' has nothing for {listing(absent)}, so it compares only the other groups.")
    lines: list[list[Any]] = [[group, *(rate.groups.get(group) for rate in rates.values())] for group in groups]
    lines.append([OVERALL, *(rate.overall for rate in rates.values())])
    typed = [[group, *(step and step.worked_value for step in steps)] for group, *steps in lines if any(steps)]
    sheet.given("rates", make_table(["group", *(NAMES[name] for name in rates)], typed))
    return rates
