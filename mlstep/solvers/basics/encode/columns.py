"""Choose the columns that the method suits, encode each, and put each row's codes side by side."""

from mlstep.engine import Rule, Sheet, Step
from mlstep.errors import counted, listing
from mlstep.problem import Dataset, ProblemError, Row, read_data
from mlstep.solvers.basics.encode.bins import binned
from mlstep.solvers.basics.encode.column import Column
from mlstep.solvers.basics.encode.keys import Problem
from mlstep.solvers.basics.encode.labels import label_orders, one_hot, ordinal

WHOLE_ROW = Rule("encoded[{row}]", "code({row})", None, "Code of row {row}", idea="Write its codes side by side.")
BINS = {"equal-width": "of equal width", "equal-frequency": "of equal frequency", "kmeans": "by k-means"}


def chosen_method(sheet: Sheet, problem: Problem) -> str:
    """`bins` alone asks for binning."""
    if not problem.was_given("method") and problem.was_given("bins"):
        sheet.convention("method", "equal-width")
        return "equal-width"
    return problem.method


def side_by_side(sheet: Sheet, data: Dataset, codes: dict[str, dict[Row, Step]]) -> dict[Row, Step]:
    whole = {}
    with sheet.section("The encoded rows", "Each row's codes stand side by side, in the order of the columns."):
        for row in (*data.rows, *data.queries):
            parts = [column[row] for column in codes.values()]
            entries = [entry for part in parts for entry in (part if isinstance(part.value, tuple) else [part])]
            whole[row] = data.sheet_for(sheet, row).found(WHOLE_ROW, entries, row=row.name)
        sheet.table(["row", "code"], [[row.name, code] for row, code in whole.items()])
    return whole


def solve(sheet: Sheet, problem: Problem) -> None:
    data, method = read_data(sheet, problem), chosen_method(sheet, problem)
    orders = {} if method in BINS else label_orders(sheet, problem.order, data, method)
    names = [f for f in data.features if f in data.numeric and data.column(f)] if method in BINS else list(orders)
    if not names:
        cure = "Binning needs a column of numbers; 'one-hot' and 'ordinal' need one of labels."
        raise ProblemError(f"No column suits the method '{method}'.", cure, "method")
    sheet.foresee((len(names) + 1) * (len(data.rows) + len(data.queries)), "data", "Use fewer rows or columns.")
    if others := [f for f in data.features if f not in names]:
        sheet.note(f"Left as they are: {listing(others)}.")
    columns = [Column(sheet, data, name, alone=len(names) == 1) for name in names]
    if method not in BINS:
        sheet.question(f"Give {listing(names)} {method} codes.")
        codes = {c.name: (one_hot if method == "one-hot" else ordinal)(c, orders[c.name]) for c in columns}
    elif bins := problem.bins:
        sheet.question(f"Cut {listing(names)} into {counted(bins, 'bin')} {BINS[method]}.")
        codes = {c.name: binned(c, method, bins) for c in columns}
    else:
        raise ProblemError("The number of bins is not given.", "Add, say, 'bins: 3'.", "method")
    if not all(row.has(name) for row in (*data.rows, *data.queries) for name in names):
        sheet.note("A missing value has no code, so its code is undefined.")
    whole = codes[names[0]] if len(names) == 1 else side_by_side(sheet, data, codes)
    sheet.answer(*(whole[row] for row in data.queries or data.rows))
