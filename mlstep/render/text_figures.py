"""Trees, dendrograms and plots drawn with characters."""

import itertools
from collections.abc import Callable, Iterator

from rich.cells import cell_len

from mlstep.engine.display import Style
from mlstep.engine.figures import Dendrogram, Plot, Points, Tree, floats
from mlstep.engine.notation import plain
from mlstep.engine.working import comparable
from mlstep.render.geometry import dendrogram_layout, node_text, paths, window

_JUNCTIONS = {"lr": "─", "du": "│", "dl": "┐", "lu": "┘", "dlu": "┤", "dru": "├", "dlr": "┬", "lru": "┴", "dlru": "┼"}
_MARKERS = "ox+#@%&="


def tree(node: Tree, style: Style, edge: str = "", lead: str = "", below: str = "") -> Iterator[tuple[str, str]]:
    """For each line, the connecting strokes and the text."""
    text = node_text(node, style) + (f" ({node.remark})" if node.remark else "")
    yield lead, f"{edge} → {text}" if edge else text
    for i, (label, child) in enumerate(node.branches):
        last = i == len(node.branches) - 1
        yield from tree(child, style, label, below + ("└─ " if last else "├─ "), below + ("   " if last else "│  "))


def dendrogram(root: Dendrogram, style: Style, room: int, clean: Callable[[str], str]) -> list[str]:
    """Leaves down the side and height to the right, each join labelled where there is space."""
    leaves, joins = dendrogram_layout(root)
    names = [clean(name)[:20] for name in leaves]
    margin = max(map(cell_len, names)) + 1
    labels = [plain(comparable(join.node.height, style)) for join in joins]
    span = max(min(room - margin - max(map(len, labels), default=0) - 4, 48), 4)
    heights = [floats(join.node.height) for join in joins]
    # Similarities fall towards the root, so they are measured down from the largest.
    falling = len(heights) > 1 and heights[-1] < heights[0] == max(heights)
    base = max(*heights, 1) if falling else 0
    scale = span / (max((abs(height - base) for height in heights), default=1) or 1)
    strokes: dict[tuple[int, int], set[str]] = {}

    def column(height: float | None) -> int:
        return 0 if height is None else 1 + round(abs(height - base) * scale)

    def stroke(cells: list[tuple[int, int]], forward: str, back: str) -> None:
        for a, b in itertools.pairwise(cells):
            strokes.setdefault(a, set()).add(forward)
            strokes.setdefault(b, set()).add(back)

    for join, height in zip(joins, heights, strict=True):
        x, rows = column(height), [round(2 * position) for position, _ in join.children]
        for row, (_, below) in zip(rows, join.children, strict=True):
            start, end = sorted((column(below), x))
            stroke([(row, i) for i in range(start, end + 1)], "r", "l")
        stroke([(row, x) for row in range(min(rows), max(rows) + 1)], "d", "u")
    canvas = [[" "] * (room - margin) for _ in range(2 * len(names) - 1)]
    for (row, x), directions in strokes.items():
        canvas[row][x] = _JUNCTIONS.get("".join(sorted(directions)), "─" if directions <= {"l", "r"} else "┼")
    for join, height, label in zip(joins, heights, labels, strict=True):
        x, rows = column(height) + 2, [round(2 * position) for position, _ in join.children]
        free = (
            r for r in range(min(rows), max(rows) + 1) if canvas[r][x - 1 : x + len(label)] == [" "] * (len(label) + 1)
        )
        if (row := next(free, -1)) >= 0:
            canvas[row][x : x + len(label)] = label
    sides = [names[i // 2] if i % 2 == 0 else "" for i in range(len(canvas))]
    return [
        (name + " " * (margin - cell_len(name)) + "".join(row)).rstrip()
        for name, row in zip(sides, canvas, strict=True)
    ]


def plot(figure: Plot, width: int, clean: Callable[[str], str]) -> list[str]:
    import plotext

    box = window(figure)
    plotext.clear_figure()
    plotext.limit_size(False, False)
    plotext.plot_size(min(width, 76), 22)
    plotext.xlim(box.left, box.right)
    plotext.ylim(box.bottom, box.top)
    key = []
    for layer in figure.layers:
        if not isinstance(layer, Points):
            marker = "." if getattr(layer, "dashed", False) else "*"
            for path in paths(layer, box):
                plotext.plot(*zip(*path, strict=True), marker=marker)
            key += [f"{marker} {layer.label}"] if layer.label else []
    for i, group in enumerate(layer for layer in figure.layers if isinstance(layer, Points) and layer.at):
        marker = _MARKERS[i % len(_MARKERS)]
        plotext.scatter(*zip(*group.at, strict=True), marker=marker)
        key += [f"{marker} {group.label}"] if group.label else []
        for name, (x, y) in zip(group.names if len(group.at) <= 20 else (), group.at, strict=False):
            plotext.text(clean(name)[:8], x + (box.right - box.left) / 50, y, alignment="left")
    drawn = plotext.uncolorize(plotext.build()).rstrip().split("\n")
    caption = [f"{figure.caption} (across: {figure.x}; up: {figure.y})", *dict.fromkeys(key)]
    return [caption[0][:width], *(line.rstrip() for line in drawn), *(f"  {entry}"[:width] for entry in caption[1:])]
