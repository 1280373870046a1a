"""Every form that `query` may take, as rows."""

from collections.abc import Sequence
from typing import Any

from mlstep.errors import Place, ProblemError, counted, listing, nearest
from mlstep.problem.dataset import Row, one_of, spelt_as
from mlstep.problem.table import Context, coordinates, feature_names, read_table
from mlstep.problem.types import as_list
from mlstep.problem.yaml_text import place_of


def _is_cell(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not (value.startswith("(") and "," in value))


def _by_name(query: Any, features: Sequence[str] | None, columns: Sequence[str]) -> dict[str, Any]:
    """The query as names and rows. `features` is None where there is no table to name them."""
    single = features is not None and len(features) == 1
    if isinstance(query, str) and "\n" in query.strip() and not single:
        table = read_table(query, Context())
        rows = [{name: cell or None for name, cell in zip(table.header, row, strict=True)} for row in table.rows]
        if table.header[0].casefold() == "id":
            return {row[0]: cells for row, cells in zip(table.rows, rows, strict=True)}
        query = rows if len(rows) > 1 else rows[0]
    if isinstance(query, dict) and query:
        if not all(map(_is_cell, query.values())):
            return query
        names_columns = any(spelt_as(name, columns) or (len(query) == 1 and nearest(name, columns)) for name in query)
        return query if single and not names_columns else {"query": query}
    if isinstance(query, list) and query and (not all(map(_is_cell, query)) or (single and len(query) > 1)):
        return {str(i): row for i, row in enumerate(query, 1)}
    return {"query": query}


def features_of(query: Any) -> list[str]:
    """The features of a problem with no table, in the order typed."""
    first = next(iter(_by_name(query, None, ()).values()))
    return list(first) if isinstance(first, dict) else feature_names(len(coordinates(as_list(first), Place(""))))


def read_queries(query: Any, features: Sequence[str], columns: Sequence[str], targets: Sequence[str]) -> list[Row]:
    rows = []
    for name, given in _by_name(query, features, columns).items():
        place = place_of(given) or place_of(name)
        if isinstance(given, dict):
            cells = coordinates(list(given.values()), place or Place(""))
            named = [one_of(typed, columns, "column", "query") for typed in given]
        else:
            cells = coordinates(as_list(given) if len(features) > 1 else given, place or Place(""))
            named = [*features, *targets] if len(cells) > len(features) else list(features)
        if len(cells) != len(named) or not cells:
            cause = f"The query has {counted(len(cells), 'value')} for {counted(len(features), 'feature')}."
            cure = f"Give one for each of {listing(features)}; write ? for a missing one."
            raise ProblemError(cause, cure, "query", place)
        rows.append(Row(name, {column: cell or None for column, cell in zip(named, cells, strict=True)}, place))
    return rows
