"""Labels that are spelt in more than one way."""

import re
import unicodedata
from collections.abc import Iterable

from mlstep.engine import Sheet
from mlstep.problem.table import is_number
from mlstep.problem.types import number
from mlstep.problem.yaml_text import place_of


def one_spelling(sheet: Sheet, what: str, labels: Iterable[str], any_case: bool = False) -> list[str]:
    """`1` and `1.0` as whichever came first, and with `any_case` `Yes` and `yes` too. Look-alikes are pointed out."""
    typed = list(labels)
    first: dict[object, str] = {}
    spelt = {label: first.setdefault(_meaning(label, any_case), label) for label in dict.fromkeys(typed)}
    alike: dict[str, str] = {}
    for label in spelt:
        other = alike.setdefault(_bare(label), label)
        same = spelt[other] == spelt[label]
        if other != label and not (same and is_number(label)):
            outcome = "one value" if same else "different values. Spell them alike if they are the same"
            cause = f"{what} has both '{other}' and '{label}', which count as {outcome}."
            sheet.warn(f"{place}: {cause}" if (place := place_of(label)) else cause)
    return [spelt[label] for label in typed]


def _meaning(label: str, any_case: bool) -> object:
    try:
        return number(label) if is_number(label) else label.casefold() if any_case else label
    except ValueError:
        return label


def _bare(label: str) -> str:
    """Without what typing and copying add: case, spaces, full-width forms, colour codes, tags, emphasis, a stop."""
    text = unicodedata.normalize("NFKC", label).casefold()
    text = re.sub(r"\x1b\[[\d;]*m|</?[a-z]+>|(?<=[^\W\d])[-_](?=[^\W\d])|\s", "", text)
    return text.strip('*_`"“”').rstrip(".,;。") or text
