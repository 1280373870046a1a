"""Which entries of a list of true classes are positive."""

from collections.abc import Sequence

from mlstep.engine import Sheet
from mlstep.errors import listing
from mlstep.problem import ProblemError, positive_label, spelt_as

_NEGATIVE_LABELS = ("0", "-1", "no", "n", "false", "f", "-", "neg", "negative")


def one_spelling(actual: Sequence[str]) -> list[str]:
    """`Yes` and `yes`, or `1` and `1.0`, as whichever came first."""
    first: dict[str, str] = {}
    for label in dict.fromkeys(actual):
        if len(first) > 200:
            raise ProblemError("'actual' has too many different values.", "Give each instance's class.", "actual")
        first[label] = spelt_as(label, set(first.values())) or label
    return [first[label] for label in actual]


def positives(sheet: Sheet, actual: Sequence[str], given: str | None) -> list[bool]:
    """A list of one class may be all negatives. Of more than two, every class but the positive is negative."""
    labels = one_spelling(actual)
    classes = list(dict.fromkeys(labels))
    if len(classes) == 1 and (not spelt_as(given, classes) if given else classes[0].casefold() in _NEGATIVE_LABELS):
        sheet.convention("negative", classes[0])
        return [False] * len(labels)
    positive = positive_label(given, classes, required=False)
    if positive is None:
        cause = f"It is not clear which of {listing(classes)} is the positive class."
        raise ProblemError(cause, f"Add 'positive: {classes[0]}', or whichever it is.", "actual")
    if len(classes) > 2:
        sheet.warn(f"There are {len(classes)} classes, {listing(classes)}. All but {positive} count as negative.")
    sheet.given("positive")
    sheet.convention("positive", positive)
    return [label == positive for label in labels]
