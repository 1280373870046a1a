"""Every form that `data` and `points` may take, as one table of text cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from mlstep.engine.evaluate import read_number
from mlstep.engine.formula import Unreadable, plain_spelling
from mlstep.errors import Place, ProblemError, counted
from mlstep.problem.files import read_text
from mlstep.problem.pasted import Cells, split_table, without_title
from mlstep.problem.yaml_text import Text, is_missing, place_of

MOST_ROWS = 2_000
MOST_COLUMNS = 100

_DECIMAL = r"(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
_PLAIN_NUMBER = re.compile(rf"[-+]? ?{_DECIMAL}(?: ?/ ?{_DECIMAL})? ?%?|.*(?:sqrt|√|ln|log2|exp).*", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"[-+−]?\d+,\d+(?:[eE][-+]?\d+)? ?%?")
_GROUPED = {mark: re.compile(rf"[-+−]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[{point}]\d+)?") for mark, point in
            ((",", "."), (".", ","), (" '’", ".,"))}  # fmt: skip


@dataclass(frozen=True)
class Context:
    """What reading a table needs to know of the problem file, and where it leaves its warnings."""

    folder: Path = Path()
    encoding: str | None = None
    warnings: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)


@dataclass(frozen=True)
class RawTable:
    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]  # an empty Text is a missing value


@lru_cache(maxsize=65536)
def is_number(cell: str) -> bool:
    """Whether a cell makes its column numeric. `007` and `10-20` are labels, though the grammar could read them."""
    if not _PLAIN_NUMBER.fullmatch(plain_spelling(cell)):
        return False
    try:
        read_number(cell)
    except Unreadable:
        return bool(re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+)?", cell))  # past a limit: refused when it is used
    return True


def read_table(given: Any, context: Context) -> RawTable:
    place = place_of(given) or Place("")
    titles: list[Text] = []
    if isinstance(given, str) and "\n" not in given.strip():
        rows, titles = _from_file(given.strip(), place, context)
    elif isinstance(given, str):
        rows, titles = split_table(given, place, is_number)
    elif isinstance(given, dict) and given:
        rows = _from_columns(given)
    elif isinstance(given, list) and given and all(isinstance(row, dict) for row in given):
        header = list(dict.fromkeys(name for row in given for name in row))
        rows = [header, *(_cells([row.get(name) for name in header], place_of(row) or place) for row in given)]
    elif isinstance(given, list) and given and all(isinstance(row, list) for row in given):
        rows = [_cells(row, place) for row in given]
    else:
        raise ValueError("It is not a table.", "Write 'data: |' and paste the table below it, header first.")
    rows = [row for row in rows if any(row)]
    if rows and isinstance(given, str):
        rows, padded_titles = without_title(rows)
        titles += padded_titles
    context.warnings.extend(f"{t.place}: '{t.strip()[:60]}' was taken as a title, not as the header." for t in titles)
    return _checked(rows, place)


def read_points(given: Any, context: Context) -> RawTable:
    place = place_of(given) or Place("")
    if isinstance(given, str):
        return read_table(given, context)
    points = [coordinates(point, place) for point in (given.values() if isinstance(given, dict) else given)]
    if not points:
        raise ValueError("There are no points.", "Write them as [[1, 2], [3, 4]] or {A: [1, 2], B: [3, 4]}.")
    for point in points:
        if len(point) != len(points[0]) or not point:
            cause = f"This point has {counted(len(point), 'coordinate')}, but the first has {len(points[0])}."
            raise ProblemError(cause, "Give every point the same number.", place=place_of(point) or place)
    header = [Text(name, place) for name in feature_names(len(points[0]))]
    if isinstance(given, dict):
        header.insert(0, Text("id", place))
        points = [[name, *point] for name, point in zip(given, points, strict=True)]
    return _checked([header, *points], place)


def feature_names(width: int) -> list[str]:
    return ["x"] if width == 1 else [f"x{i}" for i in range(1, width + 1)]


def coordinates(point: Any, place: Place) -> Cells:
    """A list, one value, or `(1, 2)` as it is written on paper."""
    if isinstance(point, str) and point.startswith("(") and point.endswith(")") and "," in point:
        return [Text(part.strip(), place_of(point) or place) for part in point[1:-1].split(",")]
    return _cells(point if isinstance(point, list) else [point], place)


def _cells(row: Sequence[Any], place: Place) -> Cells:
    place = place_of(row) or place
    if not all(cell is None or isinstance(cell, str) for cell in row):
        raise ProblemError("A cell holds a list or a mapping.", "Give each cell one value.", place=place)
    return [Text(" ".join((cell or "").split()), place_of(cell) or place) for cell in row]


def _from_columns(columns: dict[Text, Any]) -> list[Cells]:
    first, *_ = columns
    for name, column in columns.items():
        if not isinstance(column, list):
            raise ProblemError(f"Column '{name}' is not a list.", f"Write {name}: [1, 2, 3].", place=name.place)
        if len(column) != len(columns[first]):
            cause = f"Column '{name}' has {counted(len(column), 'value')}, but '{first}' has {len(columns[first])}."
            raise ProblemError(cause, "Write ? for a missing value.", place=name.place)
    return [list(columns), *map(list, zip(*(_cells(c, name.place) for name, c in columns.items()), strict=True))]


def _from_file(name: str, place: Place, context: Context) -> tuple[list[Cells], list[Text]]:
    path = context.folder / name.replace("\\", "/")
    try:
        exists = path.is_file()
    except OSError:
        exists = False
    if not exists:
        cure = "Give the path of a CSV, TSV or xlsx file beside the problem, or write 'data: |' and paste the table."
        raise ProblemError(f"There is no file '{name[:80]}'.", cure, place=place)
    context.files.append(path)
    if path.suffix.lower() in (".xlsx", ".xlsm", ".ods"):
        from mlstep.problem.workbook import read_workbook

        return read_workbook(path, 10 * MOST_ROWS, context.warnings), []
    text = read_text(path, context.encoding, ", or name its code page in the problem, such as 'encoding: cp1252'")
    return split_table(text, Place(str(path), 1), is_number)


def _checked(rows: list[Cells], place: Place) -> RawTable:
    if len(rows) < 2:
        raise ProblemError("The table has no rows below its header.", "Add a line for each row.", place=place)
    for row in rows:
        if len(row) != len(rows[0]):
            cause = f"This row has {counted(len(row), 'cell')}, but the header has {len(rows[0])}."
            raise ProblemError(cause, "Write ? for a missing value.", place=place_of(row))
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    for size, most, what in ((len(rows) - 1, MOST_ROWS, "rows"), (len(columns), MOST_COLUMNS, "columns")):
        if size > most:
            raise ProblemError(f"The table has {size:,} {what}; the limit is {most:,}.", "Use fewer.", place=place)
    header = [Text(" ".join(column[0].split()), column[0].place) for column in columns]
    header[0] = header[0] or Text("id", header[0].place)  # a blank corner stands above row names
    _check_header(header)
    body = [[Text("", cell.place) if is_missing(cell) else cell for cell in column[1:]] for column in columns]
    commas = any(_DECIMAL_COMMA.fullmatch(c) and not _GROUPED[","].fullmatch(c) for column in body for c in column)
    return RawTable(tuple(header), tuple(zip(*(_with_points(column, commas) for column in body), strict=True)))


def _check_header(header: list[Text]) -> None:
    place = header[0].place
    if all(map(is_number, header)):
        raise ProblemError("The first row holds only numbers.", "Put a header of column names above it.", place=place)
    for i, name in enumerate(header):
        if not name:
            raise ProblemError(f"Column {i + 1} has no name.", "Name it in the header, or remove it.", place=place)
        if name in header[:i]:
            raise ProblemError(f"Two columns are called '{name}'.", "Rename one of them.", place=place)


def _with_points(column: list[Text], commas: bool) -> list[Text]:
    """A column of numbers with decimal commas or grouped thousands, rewritten plainly. Others stay as typed."""

    def local(cell: str) -> bool:
        return bool(_DECIMAL_COMMA.fullmatch(cell)) or any(form.fullmatch(cell) for form in _GROUPED.values())

    cells = [cell for cell in column if cell]
    if sum(is_number(cell) or local(cell) for cell in cells) <= len(cells) / 2:
        return column
    points = any("." in cell and not _GROUPED["."].fullmatch(cell) for cell in cells)
    commas = commas or any(_GROUPED["."].fullmatch(cell) and "," in cell for cell in cells)

    def plain(cell: Text) -> str:
        could_be_either = re.fullmatch(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}", cell)
        if could_be_either and (commas == points if could_be_either[1] == "," else commas and not points):
            decimal, whole = cell.replace(",", "."), re.sub("[.,]", "", cell)
            cure = "Write numbers with a decimal point and no thousands separator."
            raise ProblemError(f"'{cell}' could mean {decimal} or {whole}.", cure, place=cell.place)
        if is_number(cell) or not local(cell):
            return cell
        if _GROUPED[","].fullmatch(cell) and (points or "." in cell or cell.count(",") > 1):
            return cell.replace(",", "")
        return re.sub("[ '’]" if "," not in cell and cell.count(".") < 2 else "[ '’.]", "", cell).replace(",", ".")

    return [Text(plain(cell), cell.place) for cell in column]
