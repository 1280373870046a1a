"""Layers that many solvers' plots share."""

from collections.abc import Mapping, Sequence
from typing import Any

from mlstep.engine.figures import Boundary, Curve, Plot, Points, floats
from mlstep.problem import Dataset, Row


def is_drawable(data: Dataset) -> bool:
    """Whether the rows are points on a line or in a plane."""
    complete = all(row.has(feature) for row in (*data.rows, *data.queries) for feature in data.features)
    return 0 < len(data.features) <= 2 and data.numeric.issuperset(data.features) and complete


def in_plane(point: Any) -> tuple[float, float]:
    x, *rest = floats(point)
    return x, rest[0] if rest else 0.0


def row_points(data: Dataset, label: str, rows: Sequence[Row], special: bool = False) -> Points:
    return Points(label, [in_plane(data.vector(row)) for row in rows], [row.name for row in rows], special)


def scatter(
    title: str, data: Dataset, *more: Any, groups: Mapping[str, Sequence[Row]] | None = None, square: bool = False
) -> Plot:
    """The rows by class, or by `groups`, with the queries and any `more` layers. The data must be drawable."""
    if groups is None:
        groups = {name: data.of_class(name) for name in data.classes} if data.targets else {"": data.rows}
    layers = [row_points(data, name, rows) for name, rows in groups.items() if rows]
    layers += [row_points(data, "query", data.queries, special=True)] if data.queries else []
    x, y, *_ = (*data.features, "")
    return Plot(title, x, y, [*layers, *more], square and bool(y))


def linear_boundary(label: str, bias: Any, weights: Any, level: float = 0, dashed: bool = False) -> Boundary:
    """The line where bias + weights · x equals `level`."""
    b, (w1, w2) = floats(bias), in_plane(weights)
    return Boundary(label, lambda x, y: b + w1 * x + w2 * y, level, dashed)


def curve_plot(title: str, x: str, y: str, pairs: Sequence[tuple[Any, Any]]) -> Plot:
    """One value against another, such as the loss by epoch."""
    at = [in_plane(pair) for pair in pairs]
    return Plot(title, x, y, [Curve("", at), Points("", at if len(at) <= 30 else [])])
