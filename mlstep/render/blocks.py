"""The pieces of a document. Mathematics in them is a formula tree with its digits already chosen."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from mlstep.engine.display import Style
from mlstep.engine.figures import Drawing
from mlstep.engine.formula import Node
from mlstep.engine.working import Line


@dataclass(frozen=True)
class Heading:
    text: str
    level: int  # 0 is the problem's title
    anchor: str = ""


@dataclass(frozen=True)
class Contents:
    entries: tuple[tuple[str, str], ...]  # titles and their anchors


@dataclass(frozen=True)
class Paragraph:
    text: str
    role: Literal["question", "conventions", "why", "note", "aside"] = "note"


@dataclass(frozen=True)
class Working:
    lines: tuple[Line, ...]
    formula: Line | None = None
    where: str = ""
    id: str = ""
    axes: tuple[tuple[str, ...], ...] = ()
    step: bool = False  # a step of the solution, not something given


@dataclass(frozen=True)
class Cell:
    node: Node
    marked: bool = False
    decimal: tuple[str, Node] | None = None  # with the sign that joins it on


@dataclass(frozen=True)
class Grid:
    header: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    title: str = ""
    legend: str = ""
    remark: str = ""

    @property
    def footnote(self) -> str:
        return f"{self.legend and f'* {self.legend}. '}{self.remark}".strip()

    def is_numeric(self, column: int) -> bool:
        nodes = [row[column].node for row in self.rows if row[column].node.text not in ("…", "?")]
        nodes = [node for node in nodes if node != Node("label")]
        return column > 0 and bool(nodes) and all(_is_numeric(node) for node in nodes)

    def split(self, widths: list[int], room: int) -> Iterator["Grid"]:
        """Pieces that fit the room, each repeating the first column. `widths` includes the gaps between columns."""
        groups: list[list[int]] = [[0]]
        for column in range(1, len(widths)):
            if len(groups[-1]) > 1 and sum(widths[i] for i in groups[-1]) + widths[column] > room:
                groups.append([0])
            groups[-1].append(column)
        for n, group in enumerate(groups):
            rows = tuple(tuple(row[i] for i in group) for row in self.rows)
            notes = (self.legend, self.remark) if n == len(groups) - 1 else ("", "")
            yield Grid(tuple(self.header[i] for i in group), rows, "" if n else self.title, *notes)

    def without_decimals(self) -> "Grid":
        """Only the decimal of each cell that has two forms."""
        rows = tuple(tuple(Cell(c.decimal[1], c.marked) if c.decimal else c for c in row) for row in self.rows)
        return replace(self, rows=rows)


def _is_numeric(node: Node) -> bool:
    if node.op == "label":
        return node.text.lstrip("-+").replace(".", "", 1).isdecimal()
    return node.op not in ("vector", "list", "set", "matrix")


@dataclass(frozen=True)
class Picture:
    draw: Callable[[], Drawing]
    style: Style
    is_plot: bool = False


@dataclass(frozen=True)
class Answers:
    results: tuple[Working, ...]
    remark: str = ""


Block: TypeAlias = Heading | Contents | Paragraph | Working | Grid | Picture | Answers


def matrix_size(matrix: Node) -> str:
    """An abridged matrix keeps its true size as its text."""
    return matrix.text or f"{len(matrix.args)} × {max(len(row.args) for row in matrix.args)}"


def shifted(blocks: Iterable[Block], levels: int) -> list[Block]:
    """The blocks with their headings moved down, to sit under another heading."""
    return [replace(block, level=block.level + levels) if isinstance(block, Heading) else block for block in blocks]
