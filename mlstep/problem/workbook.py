"""Reading the table in a spreadsheet."""

import io
import re
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook

from mlstep.errors import Place, ProblemError, listing
from mlstep.problem.files import read_bytes
from mlstep.problem.pasted import Cells
from mlstep.problem.yaml_text import Text, plain_spaces

_LARGEST_UNPACKED = 20_000_000
# Calamine reads a cell such as #DIV/0! as empty, so those are looked for in the XML.
_ERROR_CELL = re.compile(rb'<c r="([A-Z]+[0-9]+)"[^<>]* t="e"')


def read_workbook(path: Path, most_rows: int, warnings: list[str]) -> list[Cells]:
    """The first sheet that holds a table."""
    raw = read_bytes(path)
    try:
        archive = ZipFile(io.BytesIO(raw))
        if sum(member.file_size for member in archive.infolist()) > _LARGEST_UNPACKED:
            raise ProblemError("The workbook is too large.", "Save only the table, as CSV.", place=Place(str(path)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets = [sheet for sheet in map(book.get_sheet_by_name, book.sheet_names) if sheet.height]
        xml = b"".join(archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/"))
    except (BadZipFile, CalamineError) as error:
        raise ProblemError(f"Cannot open the workbook: {error}.", "Save it again.", place=Place(str(path))) from None
    if not sheets:
        return []
    sheet = next((sheet for sheet in sheets if sheet.height > 1 < sheet.width), sheets[0])
    if len(sheets) > 1:
        warnings.append(f"{path}: of {len(sheets)} sheets, only '{sheet.name}' was read.")
    if errors := [name.decode() for name in _ERROR_CELL.findall(xml)]:
        warnings.append(f"{path}: an error such as #N/A is read as a missing value; see {listing(errors)}.")
    top = (sheet.start or (0, 0))[0] + 1
    rows = enumerate(sheet.to_python(nrows=most_rows), top)
    return [[Text(_text(cell), Place(str(path), line)) for cell in row] for line, row in rows]


def _text(cell: Any) -> str:
    # A spreadsheet shows 15 digits; the rest of a double is noise that would spoil exact fractions.
    text = f"{cell:.15g}" if isinstance(cell, float) else str(cell).upper() if isinstance(cell, bool) else str(cell)
    return " ".join(plain_spaces(text).split())
