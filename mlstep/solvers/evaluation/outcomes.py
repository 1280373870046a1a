"""Lists of classes: how they are spelt, and which entries are positive."""

from collections.abc import Sequence

from mlstep.engine import Sheet
from mlstep.errors import listing
from mlstep.problem import ProblemError, one_spelling, positive_label, spelt_as
from mlstep.problem.table import is_number
from mlstep.problem.types import number

MOST_LABELS = 200
_NEGATIVE_LABELS = ("0", "-1", "no", "n", "false", "f", "-", "neg", "negative")


def read_classes(sheet: Sheet, labels: Sequence[str], key: str) -> list[str]:
    if len(set(labels)) > MOST_LABELS:
        raise ProblemError(f"'{key}' has more than {MOST_LABELS} values.", "Give labels, not measurements.", key)
    return one_spelling(sheet, f"'{key}'", labels, any_case=True)


def shares_among(labels: Sequence[str]) -> list[str]:
    """Those that lie strictly between 0 and 1, and so look like probabilities and not classes."""
    return [label for label in dict.fromkeys(labels) if is_number(label) and 0 < number(label) < 1]


def refuse_shares(predicted: Sequence[str], classes: Sequence[str]) -> None:
    """Taken as classes, predicted probabilities would all count as wrong."""
    if shares := [share for share in shares_among(predicted) if not spelt_as(share, classes)]:
        cure = "Give each instance's predicted class. For probabilities, use 'mlstep roc' or 'mlstep loss'."
        raise ProblemError(f"The prediction {shares[0]} is not one of the classes.", cure, "predicted")


def positives(sheet: Sheet, actual: Sequence[str], given: str | None) -> list[bool]:
    """A list of one class may be all negatives. Of more than two, every class but the positive is negative."""
    labels = read_classes(sheet, actual, "actual")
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
