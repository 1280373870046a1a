"""Cutting rows into folds."""

from collections.abc import Sequence
from random import Random
from typing import Annotated, Any, TypeVar

from pydantic import Discriminator, Tag

from mlstep.errors import listing
from mlstep.problem import Dataset, ProblemError, Row
from mlstep.problem.types import Count, Labels, Many

T = TypeVar("T")


def _form(given: Any) -> str:
    return "[number]" if isinstance(given, str) else "[rows]"


Folds = Annotated[Annotated[Count, Tag("[number]")] | Annotated[Many[Labels], Tag("[rows]")], Discriminator(_form)]


def shuffled(items: Sequence[T], rng: Random) -> list[T]:
    # Only `random()` is promised to give the same numbers in every version of Python.
    return sorted(items, key=lambda _: rng.random())


def cut_folds(
    data: Dataset, folds: int | Sequence[Sequence[str]], stratify: bool = False, seed: int | None = None
) -> list[list[Row]]:
    """The rows of each fold: as listed, in consecutive blocks, or dealt out class by class."""
    if not isinstance(folds, int):
        return _listed(data, folds)
    rows = list(data.rows) if seed is None else shuffled(data.rows, Random(seed))
    if not 2 <= folds <= len(rows):
        raise ProblemError(f"{len(rows)} rows cannot be cut into {folds} folds.", "Use from 2 to one a row.", "folds")
    if stratify:
        rows.sort(key=lambda row: data.classes.index(data.y(row)))
        return [rows[i::folds] for i in range(folds)]
    size, longer = divmod(len(rows), folds)
    starts = [i * size + min(i, longer) for i in range(folds + 1)]
    return [rows[starts[i] : starts[i + 1]] for i in range(folds)]


def _listed(data: Dataset, folds: Sequence[Sequence[str]]) -> list[list[Row]]:
    cut = [data.named(names, ("folds", i)) for i, names in enumerate(folds)]
    used = [row for fold in cut for row in fold]
    for i, row in enumerate(used):
        if row in used[:i]:
            raise ProblemError(f"Row {row.name} is listed twice.", "Put each row in one fold.", "folds")
    if unused := [row.name for row in data.rows if row not in used]:
        raise ProblemError(f"No fold holds {listing(unused)}.", "Put each row in one fold.", "folds")
    if len(cut) < 2:
        raise ProblemError("One fold leaves nothing to train on.", "Give two or more.", "folds")
    return cut


def other_rows(data: Dataset, held_out: Sequence[Row]) -> Dataset:
    return data.subset(row for row in data.rows if row not in held_out)
