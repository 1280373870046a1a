"""A problem's table and queries as plain text, read without our own reader."""

from dataclasses import dataclass

from tests.helpers import columns


@dataclass
class Table:
    names: list
    features: dict  # each column's cells
    targets: dict
    queries: dict  # each query's {feature: cell}

    @property
    def y(self):
        return next(iter(self.targets.values()))

    @property
    def x(self):
        return list(zip(*self.features.values(), strict=True))


def table_of(problem, targets=1):
    """The last `targets` columns are the targets."""
    table = columns(problem.data or problem.points)
    first = next(iter(table))
    names = table.pop(first) if first.lower() == "id" else [str(i + 1) for i in range(len(table[first]))]
    last = {name: table.pop(name) for name in list(table)[len(table) - targets :]}
    return Table(names, table, last, queries_of(problem.query, list(table)))


def queries_of(query, features):
    if query is None:
        return {}
    several = isinstance(query, dict) and not set(query) <= set(features)
    rows = {}
    for name, row in query.items() if several else [("query", query)]:
        cells = (
            row if isinstance(row, dict) else dict(zip(features, [row] if isinstance(row, str) else row, strict=True))
        )
        rows[str(name)] = {str(feature): str(cell) for feature, cell in cells.items() if cell is not None}
    return rows


def first_best(scores, ties="first"):
    """The position of the largest score, with floating-point noise taken as a tie."""
    tied = [i for i, score in enumerate(scores) if score > max(scores) - 1e-9]
    return tied[0 if ties == "first" else -1]
