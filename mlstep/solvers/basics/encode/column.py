"""One column on its way to being encoded."""

from dataclasses import dataclass
from typing import Any

from mlstep.engine import UNDEFINED, Rule, Sheet, Step
from mlstep.problem import Dataset, Row


@dataclass(frozen=True)
class Column:
    sheet: Sheet
    data: Dataset
    name: str
    alone: bool  # the only column encoded, so that its steps are the rows' whole codes

    @property
    def rows(self) -> list[Row]:
        """The table's rows that have a value here."""
        return [row for row in self.data.rows if row.has(self.name)]

    def heading(self, title: str) -> str:
        return title if self.alone else f"{title} of {self.name}"

    def at(self, row: Row) -> Sheet:
        return self.data.sheet_for(self.sheet, row).at(row=row.name, feature=self.name)

    def naming(self, rule: Rule, row: Row) -> Rule:
        """`rule` has the id `encoded[{row}]`, and a title that ends with the row."""
        if row.name.isdecimal():
            noun = "query" if row in self.data.queries else "row"
            rule = rule.but(title=rule.title.replace("{row}", noun + " {row}"))
        if self.alone:
            return rule
        symbol = rule.symbol.replace("{row}", "{row}, {feature}")
        return rule.but(id="encoded[{row},{feature}]", symbol=symbol, title=rule.title + " in {feature}")

    def missing(self, rule: Rule, row: Row, value: Any = UNDEFINED) -> Step:
        naming = self.naming(rule, row).but(formula=None, slips=(), minor=True)
        return self.at(row).found(naming, value, because="its value is missing")

    def cell(self, row: Row) -> Any:
        return row.cells.get(self.name) or "?"
