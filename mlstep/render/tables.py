"""A table of steps as a grid of cells with their digits chosen."""

from typing import Any

from mlstep.engine import working
from mlstep.engine.display import Style
from mlstep.engine.formula import Node
from mlstep.engine.notation import plain
from mlstep.engine.solution import Marked, Table, unmarked
from mlstep.engine.step import Known
from mlstep.engine.values import is_number
from mlstep.render.abridge import MOST_ROWS, SEE_THE_REST, ends
from mlstep.render.blocks import Cell, Grid


def grid(table: Table, style: Style, whole: bool = True) -> Grid:
    rows, left_out = table.rows, ""
    if not whole and len(rows) > MOST_ROWS:
        left_out = f"{len(rows) - 12} rows are left out. {SEE_THE_REST}"
        rows = ends(rows, MOST_ROWS, ("…",) * len(table.header))
    cells = tuple(tuple(_cell(cell, style, table.decimals) for cell in row) for row in rows)
    cells = _alike_in_each_column(rows, cells, style)
    legend = table.legend if any(cell.marked for row in cells for cell in row) else ""
    return Grid(table.header, cells, table.title, legend, left_out)


def _alike_in_each_column(rows: Any, cells: tuple[tuple[Cell, ...], ...], style: Style) -> tuple[tuple[Cell, ...], ...]:
    """A fraction among rounded decimals becomes a decimal too, so that the column can be compared."""

    def is_rounded(given: Any) -> bool:
        cell = unmarked(given)
        return isinstance(cell, Known) and is_number(cell.value) and not style.brief(cell, decimal=True)[1]

    rounded = [any(map(is_rounded, column)) for column in zip(*rows, strict=True)]
    return tuple(
        tuple(
            Cell(working.comparable(unmarked(given), style), cell.marked)
            if mixed and "/" in plain(cell.node) and isinstance(unmarked(given), Known) and not cell.decimal
            else cell
            for given, cell, mixed in zip(row, shown, rounded, strict=True)
        )
        for row, shown in zip(rows, cells, strict=True)
    )


def _cell(given: Any, style: Style, decimals: bool) -> Cell:
    cell, marked = unmarked(given), isinstance(given, Marked)
    if cell is None:
        return Cell(Node("label"), marked)
    node, _ = style.brief(cell, decimal=True)
    if decimals and isinstance(cell, Known) and not isinstance(cell.value, str | tuple):
        decimal, exact = style.forms(cell.value)[-1]
        if plain(decimal) != plain(node):
            return Cell(node, marked, ("=" if exact else "≈", decimal))
    return Cell(node, marked)
