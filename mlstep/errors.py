"""The one error that users see: where, why, and what to do about it."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

KeyPath = tuple[str | int, ...]


class Place(NamedTuple):
    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}, line {self.line}"


class ProblemError(Exception):
    """Bad input. A solver names the key at fault in `at`, and the loader turns that into a `place`."""

    def __init__(self, cause: str, cure: str = "", at: str | KeyPath = (), place: Place | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.cure = cure
        self.at: KeyPath = (at,) if isinstance(at, str) else at
        self.place = place

    def __str__(self) -> str:
        where = f"{self.place}: " if self.place else ""
        return f"{where}{self.cause}" + (f"\n{self.cure}" if self.cure else "")


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    folded = {name.casefold(): name for name in known}
    matches = get_close_matches(word.casefold()[:80], folded, n=1, cutoff=cutoff)
    return folded[matches[0]] if matches else None


def listing(words: Iterable[str], last: str = "and", most: int = 12) -> str:
    """`a, b and c`, cut short past `most` words."""
    items = list(words)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(n: int, noun: str, plural: str = "") -> str:
    return f"{n} {noun if n == 1 else plural or noun + 's'}"


def suggest(word: str, known: Iterable[str]) -> str:
    """The cure for a name that is not among the `known`."""
    names = list(known)
    if match := nearest(word, names):
        return f"Did you mean '{match}'?"
    return f"Use one of: {listing(names, 'or')}." if names else "Remove it."
