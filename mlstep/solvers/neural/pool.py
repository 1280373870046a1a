"""Pooling: each window of a feature map shrinks to its largest value or to its mean."""

from itertools import product
from random import Random
from typing import Any, Literal

from mlstep.engine import Rule, Sheet, Slip, Step
from mlstep.problem import BaseProblem, key, setting
from mlstep.problem.types import Count, Many
from mlstep.solvers.neural.windows import (
    Grid,
    Slide,
    channel_givens,
    draw_window,
    grid_axes,
    output_size,
    pair,
    read_channels,
)
from mlstep.solvers.shared.stories import Level, by_level


class Problem(BaseProblem):
    input: Any = key(..., "A matrix, or a list with one for each channel.")
    size: Count | Many[Count] = setting(2, "The window's side, or [down, across].")
    stride: Count | Many[Count] | None = setting(None, "How far the window moves; by default its size.")
    method: Literal["max", "average"] = setting("max", "What is kept of each window.")


MAX = Rule(
    "pooled[{row},{column}]",
    "y({row},{column})",
    "max(x)",
    "Pooled value at row {row}, column {column}",
    idea="Keep the largest value in the window.",
    where="x holds the cells of the window",
    slips=[
        Slip("average-for-max", "mean(x)", "You averaged the window. Max pooling keeps its largest value."),
        Slip("sign-ignored", "max(abs(x))", "You ignored a minus sign. Keep the highest value, sign and all."),
    ],
)
AVERAGE = MAX.but(
    formula="sum(x) / m",
    idea="Add the values in the window, and divide by how many there are.",
    where="x holds the m cells of the window",
    slips=[
        Slip("not-divided", "sum(x)", "You stopped at the sum. Divide by the {m} cells of the window."),
        Slip("max-for-average", "max(x)", "You kept the largest value. Average pooling takes the mean."),
    ],
)
OUTPUT = Rule("output", "output", None, "Pooled feature map", idea="Pool each window, and keep the results in place.")
ONE_OF_SEVERAL = OUTPUT.but(symbol="map {channel}", title="Pooled map of channel {channel}")
STACK = OUTPUT.but(title="Pooled feature maps", idea="Stack the maps, one for each channel.", minor=True)
WHY = {
    "max": "Each window keeps only its strongest response, wherever in the window it is.",
    "average": "Each window is replaced by the mean of its cells.",
}


def pooled(sheet: Sheet, method: str, grid: Grid, slide: Slide, size: Any, examples: int) -> Step:
    """One channel. Its first `examples` windows are drawn and asked."""
    rows, columns = slide.stops((len(grid), len(grid[0])))
    rule, cells, y = MAX if method == "max" else AVERAGE, slide.size[0] * slide.size[1], []
    for n, (i, j) in enumerate(product(range(rows), range(columns))):
        if n < examples:
            draw_window(sheet, slide, grid, (i, j), "Input")
        window = slide.window(grid, (i, j))
        y.append(sheet.step(rule.but(minor=n >= examples), row=i + 1, column=j + 1, x=window, m=cells))
    if len(y) > examples:
        sheet.note("The other windows go the same way.")
    output = [y[i : i + columns] for i in range(0, len(y), columns)]
    naming = ONE_OF_SEVERAL if "channel" in sheet.subscripts else OUTPUT
    return sheet.found(naming, output, uses=size, axes=grid_axes(rows, columns))


def solve(sheet: Sheet, problem: Problem) -> None:
    image = read_channels(problem.input, ("input",))
    sheet.given("input", *channel_givens("input", image))
    slide = Slide(pair(problem.size, "size"), pair(problem.stride or problem.size, "stride"))
    if problem.stride is None:
        down, across = slide.stride
        sheet.convention("stride", str(down) if down == across else f"({down}, {across})")
    sides = len(image[0]), len(image[0][0])
    slide.check_fit(sides, "window", "size")
    rows, columns = slide.stops(sides)
    windows = rows * columns * len(image)
    sheet.foresee(windows, "input", "Use a smaller input or a larger stride.", windows * slide.size[0] * slide.size[1])
    sheet.question(f"Apply {problem.method} pooling with a {slide.size[0]} × {slide.size[1]} window.")
    size = output_size(sheet, slide, image[0])
    if len(image) == 1:
        with sheet.section("Pool each window", WHY[problem.method]):
            sheet.answer(pooled(sheet, problem.method, image[0], slide, size, 2))
        return
    maps = []
    for c, grid in enumerate(image, 1):
        with sheet.section(f"Pool channel {c}", WHY[problem.method], repeated=True):
            maps.append(pooled(sheet.within(f"channel[{c}]").at(channel=c), problem.method, grid, slide, size, 1))
    names = [f"channel {c + 1}" for c in range(len(maps))]
    sheet.found(STACK, maps, axes=[names, *grid_axes(rows, columns)])
    sheet.answer(*maps)


def propose(rng: Random, level: Level) -> dict[str, Any]:
    rows, columns, low = by_level(level, (4, 4, 0), (4, 5, 0), (5, 6, -9))
    return {
        "title": f"Shrinking a map of {rng.choice(['edges', 'corners', 'bright spots', 'textures'])}",
        "input": [[rng.randint(low, 9) for _ in range(columns)] for _ in range(rows)],
        **by_level(level, {"size": 2}, {"size": 2}, {"size": 3, "stride": 2}),
        "method": by_level(level, "max", rng.choice(["max", "average"]), rng.choice(["max", "average"])),
    }
