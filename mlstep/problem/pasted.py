"""Splitting pasted or saved text into a header and rows."""

import csv
import re
from collections.abc import Callable
from itertools import takewhile

from mlstep.errors import Place, ProblemError, counted
from mlstep.problem.yaml_text import CODE_FENCE, Text, plain_spaces

Cells = list[Text]
_SEPARATORS = "|\t;,"
_MOST_TITLE_LINES = 6
_OPEN_QUOTE, _CLOSE_QUOTE = re.compile(r'(?:^|[,;\t])"[^"]+$'), re.compile(r'(?:[^"]*[^",;\t])?"(?:$|[,;\t])')
_CAPTION = re.compile(r"\s*((table|figure|question|exercise) \d|# |.*: |.*:$)", re.IGNORECASE)


def _split(line: Text, separator: str) -> Cells:
    if separator == "|":
        inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
        cells = [re.sub(r"^\*\*(.+)\*\*$", r"\1", c.strip()).replace("\\|", "|") for c in re.split(r"(?<!\\)\|", inner)]
    elif separator in _SEPARATORS:
        cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
    elif separator == "  ":
        cells = re.split(r"\s{2,}|\t", line.strip())
    else:
        cells = [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"(?!\S)|(\S+)', line)]
    return [Text(" ".join(cell.split()), line.place) for cell in cells]


def text_lines(text: str, start: Place) -> list[Text]:
    """The lines that hold something, each with its place."""
    lines = plain_spaces(text).replace("，", ",").replace("；", ";").replace("│", "|").replace("\0", "").split("\n")
    placed: list[Text] = []
    for i, line in enumerate(lines):
        if placed and _OPEN_QUOTE.search(placed[-1]) and placed[-1].count('"') % 2 and _CLOSE_QUOTE.match(line):
            placed[-1] = Text(f"{placed[-1]} {line}", placed[-1].place)  # a spreadsheet's cell of two lines
        else:
            placed.append(Text(line, Place(start.file, start.line and start.line + i)))
    return [line for line in placed if line.strip(' \t|;,"') and not _is_rule(line) and not CODE_FENCE.match(line)]


def _is_rule(line: str) -> bool:
    return not line.strip(" \t|+:-=─┼") and bool(re.search("[-=─]{2}|\\|", line))


def _readings(lines: list[Text]) -> list[list[Cells]]:
    """The ways to split lines whose first is the header."""
    unquoted = re.sub(r'"[^"]*"', "", lines[0])
    separator = next((s for s in _SEPARATORS if s in unquoted), None)
    if separator is None:
        return [[_split(line, spaces) for line in lines] for spaces in (" ", "  ")]
    rows = [_split(line, separator) for line in lines]
    # Tabs may be there to line the columns up, and then come in runs.
    return [rows, [[cell for cell in row if cell] for row in rows]] if separator == "\t" else [rows]


def _is_regular(rows: list[Cells]) -> bool:
    if len(rows[0]) == 1:  # a one-word title would otherwise head a single column of whole lines
        return all(len(row) == 1 and not re.search(r"[|;\t]|,(?!\d+$)| \d", row[0]) for row in rows)
    return all(len(row) >= len(rows[0]) and not any(row[len(rows[0]) :]) for row in rows)


def _reads_as_header(rows: list[Cells], is_number: Callable[[str], bool]) -> bool:
    """No cell of the first row is a number, or comes again in its column."""
    columns = list(zip(*rows, strict=False))
    return len(rows) > 1 and not any(top and (is_number(top) or top in rest) for top, *rest in columns)


def split_table(text: str, start: Place, is_number: Callable[[str], bool]) -> tuple[list[Cells], list[Text]]:
    """The rows, header first, and the lines above them that were taken for a title."""
    lines = text_lines(text, start)
    if not lines:
        raise ProblemError("The table is empty.", "Give a header line and then a line for each row.", place=start)
    # A caption may split into as many words as the table has columns, so it is tried as the header last.
    starts = range(min(_MOST_TITLE_LINES + 1, len(lines)))
    for skipped in sorted(starts, key=lambda start: bool(_CAPTION.match(lines[start]))):
        for rows in _readings(lines[skipped:]):
            if _is_regular(rows) and (not skipped or _reads_as_header(rows, is_number)):
                return [row[: len(rows[0])] for row in rows], lines[:skipped]
    raise _ragged(lines)


def _ragged(lines: list[Text]) -> ProblemError:
    def misfits(rows: list[Cells]) -> list[Cells]:
        return [row for row in rows if len(row) != len(rows[0])]

    readings = [_readings(lines[skipped:])[0] for skipped in range(min(_MOST_TITLE_LINES, len(lines)))]
    rows = next((rows for rows in readings if len(rows[0]) > 1), readings[0])
    row = next(iter(misfits(rows)), rows[-1])
    cause = f"This row has {counted(len(row), 'cell')}, but the header has {len(rows[0])}: {' | '.join(row)[:80]}"
    if len(row) < len(rows[0]):
        return ProblemError(cause, "Write ? for a missing value, and remove notes below the table.", place=row[0].place)
    cure = "Name every column in the header, and put quotes round a cell that holds a separator or a space."
    return ProblemError(cause, cure, place=row[0].place)


def without_title(rows: list[Cells]) -> tuple[list[Cells], list[Text]]:
    """A spreadsheet pads its title to the table's width: leading rows with one cell filled, above fuller ones."""
    filled = [[cell for cell in row if cell] for row in rows]
    widest = max(map(len, filled))
    titles = list(takewhile(lambda row: len(row) == 1 or len(row) <= (widest - 1) // 2, filled)) if widest > 1 else []
    if widest == 2 and titles and not rows[len(titles) - 1][0]:  # a blank corner above row names
        titles.pop()
    return rows[len(titles) :], [row[0] for row in titles]
