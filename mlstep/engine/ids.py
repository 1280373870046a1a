"""Matching what a person typed against a solution's ids. Ids are never parsed."""

import re
from collections.abc import Collection
from fnmatch import fnmatchcase

from mlstep.errors import ProblemError, listing, nearest


def dotted(text: str) -> str:
    """The spelling that no shell needs quoted: `gain.root.Outlook`."""
    return re.sub(r"[\[\],&=/<>.]+", ".", "".join(text.split())).strip(".")


def matching(typed: str, ids: Collection[str]) -> list[str]:
    """The ids that fit, trying the strictest reading first."""
    if typed in ids:
        return [typed]
    for spelling in (lambda text: "".join(text.split()), dotted, lambda text: dotted(text).casefold()):
        wanted = spelling(typed)
        found = [id_ for id_ in ids if spelling(id_) == wanted]
        if not found and "*" in typed:
            pattern = re.sub(r"[\[?]", r"[\g<0>]", wanted)
            found = [id_ for id_ in ids if fnmatchcase(spelling(id_), pattern)]
        if found:
            return found
    return []


def find(typed: str, ids: Collection[str]) -> list[str]:
    """The one id meant, or all that fit a pattern with `*`."""
    found = matching(typed, ids)
    if not found:
        start = dotted(typed).casefold().partition(".")[0]
        family = [id_ for id_ in ids if dotted(id_).casefold().partition(".")[0] == start]
        near = nearest(typed, (family or list(ids))[:3000], cutoff=0)
        raise ProblemError(f"No step has the id '{typed}'.", f"The nearest is {near}. --ids shows every id.")
    if len(found) > 1 and "*" not in typed:
        raise ProblemError(f"'{typed}' fits {listing(found)}.", "Type one of them in full, in quotes.")
    return found
