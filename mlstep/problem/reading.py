"""From a problem's table keys to a dataset, which is also put into the statement."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mlstep.engine import Sheet, make_table
from mlstep.engine.solution import Table
from mlstep.errors import ProblemError, listing
from mlstep.problem.dataset import Dataset, Row, one_of, spelt_as
from mlstep.problem.keys import TableProblem
from mlstep.problem.labels import one_spelling
from mlstep.problem.queries import features_of, read_queries
from mlstep.problem.table import RawTable
from mlstep.problem.types import as_list, same_length
from mlstep.problem.yaml_text import place_of

_SUMMARY_ROWS = ("total", "totals", "sum", "mean", "average")


def has_table(problem: TableProblem) -> bool:
    return problem.was_given("data") or problem.was_given("points")


def read_data(sheet: Sheet, problem: TableProblem) -> Dataset:
    if problem.data and problem.points:
        raise ProblemError("Both 'data' and 'points' are given.", "Keep one of them.", "points")
    table, key = problem.data or problem.points, "data" if problem.data else "points"
    if table is None:
        raise ProblemError("The problem has no table.", "Add 'data: |' and paste the table below it.", "data")
    _ = problem.encoding
    id_column, targets, features = _roles(problem, table)
    whole = _rows(sheet, table, id_column, problem.names, (*features, *targets))
    labelled = [row for row in whole if not problem.supervised or all(map(row.has, targets))]
    if not labelled:
        raise ProblemError(f"No row has a value for '{targets[0]}'.", "Label some rows, or set 'target'.", key)
    data = Dataset(features, targets, tuple(labelled), whole=tuple(whole))
    data = replace(data, classes=_classes(problem, data)).typed_for(problem)
    if set(data.features) & set(targets):
        raise ProblemError("The target is among the features.", "Take it out of 'features'.", "features")
    asked = [] if problem.query is None else read_queries(problem.query, data.features, table.header, targets)
    unlabelled = [row for row in whole if not all(map(row.has, targets))] if problem.supervised else []
    for column in table.header:
        if column in data.features and not data.values(column):
            sheet.warn(f"{column.place}: column '{column}' has no values. Fill it in, or leave it out.")
    for query in asked:
        if any(row.name == query.name for row in unlabelled):
            raise ProblemError(f"Two queries are called '{query.name}'.", "Rename one of them.", "query")
    asked = [_respelt(query, data) for query in asked]
    columns = [column for column in table.header if column in (*data.features, *targets) and column != id_column]
    sheet.given(key, _shown(whole, id_column or "row", columns))
    show_queries(sheet, asked, [*data.features, *(t for t in targets if any(row.has(t) for row in asked))])
    _state_columns(sheet, data)
    return replace(data, queries=(*unlabelled, *asked))


def read_queries_alone(
    sheet: Sheet, problem: TableProblem, features: Sequence[str] = (), classes: Iterable[str] = ()
) -> Dataset:
    """A dataset with no rows, for a model that the problem states. Without `features`, the query names them."""
    names = tuple(features or (features_of(problem.query) if problem.query is not None else ()))
    asked = [] if problem.query is None else read_queries(problem.query, names, names, ())
    show_queries(sheet, asked, names)
    return Dataset(names, (), (), tuple(asked), classes=tuple(classes), numeric=frozenset(names))


def show_queries(sheet: Sheet, queries: Sequence[Row], columns: Sequence[str]) -> None:
    sheet.given("query", *([_shown(queries, "", columns)] if queries else []))


def _shown(rows: Sequence[Row], corner: str, columns: Sequence[str]) -> Table:
    return make_table([corner, *columns], [[row.name, *(row.cells.get(c) or "?" for c in columns)] for row in rows])


def _roles(problem: TableProblem, table: RawTable) -> tuple[str | None, tuple[str, ...], tuple[str, ...]]:
    header = table.header
    id_column: str | None = header[0] if header[0].casefold() == "id" else None
    if problem.id is not None:
        id_column = one_of(problem.id, header, "column", "id")
    rest = [column for column in header if column != id_column]
    typed = problem.target
    if typed is None:
        targets: tuple[str, ...] = tuple(rest[-1:]) if problem.supervised else ()
    else:
        names = [typed] if isinstance(typed, str) and spelt_as(typed, header) else as_list(typed)
        targets = tuple(one_of(name, header, "column", "target") for name in names)
    features = tuple(column for column in rest if column not in targets)
    if (problem.supervised and not targets) or not (features or problem.features or problem.supervised):
        raise ProblemError("The table has no column to work on.", "Add one.", place=header[0].place)
    if problem.supervised and not features and problem.needs_features and not problem.features:
        cure = "Separate the columns with spaces, commas or tabs, and put the target last."
        raise ProblemError("The table has a target but no features.", cure, place=header[0].place)
    return id_column, targets, features


def _rows(
    sheet: Sheet, table: RawTable, id_column: str | None, names: Sequence[str] | None, used: Sequence[str]
) -> list[Row]:
    if names:
        same_length("names", names, "rows", len(table.rows))
    columns = {name: one_spelling(sheet, f"column '{name}'", cells) if name in used else cells
               for name, cells in zip(table.header, zip(*table.rows, strict=True), strict=True)}  # fmt: skip
    rows: dict[str, Row] = {}
    for i, typed in enumerate(table.rows):
        cells: dict[str, str | None] = {name: column[i] or None for name, column in columns.items()}
        name, place = names[i] if names else cells[id_column] if id_column else str(i + 1), place_of(typed)
        if name is None:
            cure = "Name it; or delete it, if it holds units or a second line of the header."
            raise ProblemError(f"This row has no '{id_column}'.", cure, place=place)
        if name in rows:
            raise ProblemError(f"Two rows are called '{name}'.", "Give each row a name of its own.", place=place)
        if typed == table.header:
            raise ProblemError("The header is repeated here.", "Delete this line.", place=place)
        last = i == len(table.rows) - 1 > 1
        if last and len(typed) > 2 and typed[0] and not any(typed[1:]):
            raise ProblemError(f"'{typed[0][:40]}' looks like a note below the table.", "Delete it.", place=place)
        if last and typed[0].casefold() in _SUMMARY_ROWS and all(row[0] != typed[0] for row in table.rows[:i]):
            raise ProblemError(f"'{typed[0]}' looks like a summary, not a row.", "Delete or rename it.", place=place)
        rows[name] = Row(name, cells, place)
    return list(rows.values())


def _classes(problem: TableProblem, data: Dataset) -> tuple[str, ...]:
    found = data.values(data.target) if data.targets else []
    listed = getattr(problem, "classes", None)
    if not listed:
        return tuple(found)
    classes = tuple(spelt_as(name, found) or name for name in listed)
    if absent := [name for name in found if name not in classes]:
        raise ProblemError(f"'classes' lacks {listing(absent)}.", "List every class in the table.", "classes")
    return classes


def _respelt(query: Row, data: Dataset) -> Row:
    """A query's labels as the table spells them."""
    labels = [column for column in query.cells if query.has(column) and column not in data.numeric]
    return query.with_cells({c: spelt_as(query.label(c), data.values(c)) or query.label(c) for c in labels})


def _state_columns(sheet: Sheet, data: Dataset) -> None:
    if data.targets:
        sheet.convention("target", ", ".join(data.targets))
    for kind, is_numeric in (("categorical", False), ("numeric", True)):
        if columns := [feature for feature in data.features if (feature in data.numeric) == is_numeric]:
            sheet.convention(kind, ", ".join(columns))
