"""A fitted line or boundary, written out as an exam answer would give it."""

from collections.abc import Iterable, Sequence
from typing import Any

from mlstep.engine import Known, Sheet, compare, numbers
from mlstep.engine.step import Entry

MOST_TERMS = 6


def write_equation(
    sheet: Sheet, sentence: str, features: Sequence[str], slopes: Iterable[Known], constant: Known | None, **labels: str
) -> None:
    """A note with `3·x1 - 2·x2 + 5` in place of `{sum}`, unless that would be too long or has no value."""
    weights = [*slopes, *([constant] if constant else [])]
    if len(features) > MOST_TERMS or not all(numbers.is_finite(w.value) for w in weights):
        return
    text, values = "", dict[str, Any](labels)
    for i, weight in enumerate(weights):
        if not (sign := compare(weight, 0)):
            continue
        text += (" - " if sign < 0 else " + ") if text else "-" * (sign < 0)
        size = Entry(sign * weight.value, weight.step)
        if i == len(features):
            text, values["constant"] = text + "{constant}", size
        else:
            times = "·" if size.value.is_Integer else " · "  # or 1/2·x would read as 1/(2x)
            text += f"{{w{i}}}{times}" * (size.value != 1) + f"{{x{i}}}"
            values |= {f"w{i}": size, f"x{i}": features[i]}
    if any(compare(weight, 0) for weight in weights[: len(features)]):
        sheet.note(sentence.replace("{sum}", text), **values)
