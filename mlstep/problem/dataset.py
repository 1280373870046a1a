"""Rows and datasets, as solvers see them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mlstep.engine import Known, Num, Sheet
from mlstep.engine.display import exact_text
from mlstep.engine.evaluate import read_number
from mlstep.errors import KeyPath, Place, ProblemError, listing, nearest, suggest
from mlstep.problem import types
from mlstep.problem.keys import TableProblem
from mlstep.problem.table import is_number
from mlstep.problem.yaml_text import place_of

_POSITIVE_LABELS = ("1", "+1", "yes", "y", "true", "t", "+", "pos", "positive")


def spelt_as(typed: str, known: Iterable[str]) -> str | None:
    """The known name that was meant: the same, or the only one alike but for case or the spelling of a number."""
    names = list(known)
    if typed in names:
        return names[names.index(typed)]
    alike = [name for name in names if name.casefold() == typed.casefold()]
    if not alike and is_number(typed):
        alike = [name for name in names if is_number(name) and _same_number(name, typed)]
    return alike[0] if len(alike) == 1 else None


def _same_number(a: str, b: str) -> bool:
    try:
        return read_number(a) == read_number(b)
    except ValueError:
        return False


def one_of(typed: str, known: Iterable[str], what: str, at: str | KeyPath = ()) -> str:
    """The known name that was meant, or an error that offers the nearest. `what` is a noun such as 'column'."""
    names = list(known)
    if (name := spelt_as(typed, names)) is None:
        raise ProblemError(f"There is no {what} '{typed}'.", suggest(typed, names), at, place_of(typed))
    return name


def positive_label(given: str | None, classes: Sequence[str], required: bool = True) -> str | None:
    """The class that counts as positive: the one given, else one that looks it, else the larger of two numbers."""
    if given is not None:
        return one_of(given, classes, "class", "positive")
    for name in classes:
        if name.casefold() in _POSITIVE_LABELS and (len(classes) <= 2 or not is_number(name)):
            return name if not all(map(is_number, classes)) else max(classes, key=types.number)
    if len(classes) == 2 and all(map(is_number, classes)):
        return max(classes, key=types.number)
    if required:
        cure = f"Add 'positive: {classes[0]}', or whichever it is."
        raise ProblemError(f"It is not clear which of {listing(classes)} is the positive class.", cure, "data")
    return None


@dataclass(frozen=True, eq=False)
class Row:
    """A cell is text as typed, a recorded value (in a table made by earlier steps), or None if it is missing."""

    name: str
    cells: Mapping[str, str | Known | None]
    place: Place | None = None

    def has(self, column: str | None) -> bool:
        return column is not None and self.cells.get(column) is not None

    def label(self, column: str) -> str:
        cell = self._cell(column)
        if isinstance(cell, Known):
            return cell.value if isinstance(cell.value, str) else exact_text(cell.value)
        return cell

    def number(self, column: str) -> Num | Known:
        cell = self._cell(column)
        if isinstance(cell, Known) and not isinstance(cell.value, str):
            return cell
        text, place = self.label(column), place_of(cell) or self.place
        if not is_number(text) and not text.isdecimal():
            cure = "Correct it, or leave the column out with 'features'. Labels must be encoded as numbers first."
            raise ProblemError(f"'{text[:40]}' in column '{column}' is not a number.", cure, place=place)
        try:
            return types.number(text)
        except ValueError as error:
            raise ProblemError(error.args[0], error.args[1], place=place) from None

    def with_cells(self, cells: Mapping[str, str | Known | None]) -> "Row":
        return replace(self, cells={**self.cells, **cells})

    def _cell(self, column: str) -> str | Known:
        if (cell := self.cells.get(column)) is None:
            cause = f"Row {self.name} has no value for '{column}', and this method needs one."
            raise ProblemError(cause, "Fill it in, or leave out the row or the column.", place=self.place)
        return cell


@dataclass(frozen=True, eq=False)
class Dataset:
    features: tuple[str, ...]
    targets: tuple[str, ...]
    rows: tuple[Row, ...]
    queries: tuple[Row, ...] = ()
    whole: tuple[Row, ...] = ()  # the whole table, which a subset keeps for the order and number of values
    classes: tuple[str, ...] = ()
    numeric: frozenset[str] = frozenset()  # the features that hold numbers
    declared: Mapping[str, bool] | None = None  # whether a column is numeric, where the problem says

    @property
    def target(self) -> str:
        return self.targets[0] if self.targets else ""

    def y(self, row: Row) -> str:
        """A row's class."""
        return row.label(self.target)

    def vector(self, row: Row) -> tuple[Num | Known, ...]:
        """A row's features, which must all be numbers."""
        return tuple(row.number(feature) for feature in self.features)

    def column(self, column: str) -> list[Num | Known]:
        """The numbers in a column, without its missing values."""
        return [row.number(column) for row in self.rows if row.has(column)]

    def values(self, column: str) -> list[str]:
        """A column's labels, in order of first appearance in the whole table."""
        return list(dict.fromkeys(row.label(column) for row in self.whole if row.has(column)))

    def of_class(self, name: str) -> list[Row]:
        return [row for row in self.rows if self.y(row) == name]

    def present_classes(self) -> list[str]:
        """The classes that these rows hold."""
        present = set(map(self.y, self.rows))
        return [name for name in self.classes if name in present]

    def subset(self, rows: Iterable[Row]) -> "Dataset":
        """These rows alone. A row taken again is primed, A', so that its steps have their own ids."""
        seen: Counter[str] = Counter()
        kept = []
        for row in rows:
            kept.append(replace(row, name=row.name + "'" * seen[row.name]) if seen[row.name] else row)
            seen[row.name] += 1
        return replace(self, rows=tuple(kept))

    def with_features(self, features: Iterable[str]) -> "Dataset":
        return replace(self, features=tuple(features))

    def named(self, names: Iterable[str], at: str | KeyPath) -> list[Row]:
        """The rows that a key lists by name."""
        rows = {row.name: row for row in self.rows}
        return [rows.get(name) or rows[one_of(name, rows, "row", at)] for name in names]

    def sheet_for(self, sheet: Sheet, row: Row) -> Sheet:
        """Where a query has a row's name, the row's ids give way."""
        clash = any(query.name == row.name and query is not row for query in self.queries)
        return sheet.within("train") if clash and row not in self.queries else sheet

    def holds_numbers(self, column: str, zero_one_as_labels: bool = False) -> bool:
        if self.declared and column in self.declared:
            return self.declared[column]
        cells = [(row, row.cells[column]) for row in self.whole if row.has(column)]
        words = [(row, cell) for row, cell in cells if not _is_numeric_cell(cell)]
        if words and len(words) < len(cells) / 2 and not all(row.label(column).isdecimal() for row, _ in words):
            row, cell = words[0]
            cause = f"Column '{column}' holds numbers, but row {row.name} has '{row.label(column)[:40]}'."
            cure = f"Correct it, write ? if it is missing, or add 'categorical: [{column}]' if they are all labels."
            raise ProblemError(cause, cure, place=place_of(cell) or row.place)
        if zero_one_as_labels and all(cell in ("0", "1") for _, cell in cells):
            return False
        return bool(cells) and not words

    def target_has_decimals(self) -> bool:
        """The sign of a target that is a quantity and not a class."""
        return self.holds_numbers(self.target) and any(not is_number(c) or "." in c or "/" in c for c in self.classes)

    def typed_for(self, problem: TableProblem) -> "Dataset":
        """The same rows with the features and column types that this problem, or nested learner, asks for."""
        columns = list(self.whole[0].cells) if self.whole else list(self.features)
        declared = dict(self.declared or {})
        for name, is_numeric in (("categorical", False), ("numeric", True)):
            declared |= {one_of(typed, columns, "column", name): is_numeric for typed in getattr(problem, name) or ()}
        features = tuple(one_of(typed, columns, "column", "features") for typed in problem.features or self.features)
        data, policy = replace(self, declared=declared, features=features), problem.column_types()
        numeric = [f for f in features if policy != "labels" and data.holds_numbers(f, policy != "by-content")]
        return replace(data, numeric=frozenset(numeric))

    def known_label(self, sheet: Sheet, query: Row, feature: str) -> str:
        """A query's label. One that the table lacks is refused if it looks mistyped, and otherwise pointed out."""
        typed, known = query.label(feature), self.values(feature)
        if typed not in known:
            cause = f"Column '{feature}' never has the value '{typed}'."
            if nearest(typed, known, cutoff=0.75):
                raise ProblemError(cause, suggest(typed, known), "query", place_of(typed))
            sheet.warn(f"{cause} Its values are {listing(known)}.")
        return typed


def _is_numeric_cell(cell: Any) -> bool:
    return not isinstance(cell.value, str) if isinstance(cell, Known) else is_number(cell)
