"""A rule is one line of the textbook's box: what a value is called, its formula, and how students get it wrong."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, lru_cache
from string import Formatter
from typing import Any, Literal

from mlstep.engine.formula import Node, parse

Kind = Literal["number", "label", "vector", "matrix", "set", "partition", "direction"]


@dataclass(frozen=True)
class Slip:
    """A named mistake: a wrong formula, or, with none, something that the solver does when `sheet.slipped` says so.

    The message says what was done and what to do. It may use the step's subscripts and inputs in braces.
    """

    name: str
    formula: str | None
    message: str


@dataclass(frozen=True, eq=False)
class Rule:
    """`id`, `symbol` and `title` hold subscripts in braces. A value found by looking has no `formula`."""

    id: str
    symbol: str
    formula: str | None
    title: str
    _: KW_ONLY
    idea: str = ""  # the first hint
    where: str = ""  # what the formula's letters stand for; with no formula, how to find the value
    slips: Sequence[Slip] = ()
    kind: Kind | None = None  # only where the value's shape does not tell
    minor: bool = False  # shown only at full detail or in a table, and not asked
    share: bool = False  # a count over a count, kept unreduced so that both stay visible

    @cached_property
    def name(self) -> str:
        return self.id.partition("[")[0]

    @cached_property
    def subscripts(self) -> frozenset[str]:
        return frozenset(name for text in (self.id, self.symbol, self.title) for name in placeholders(text))

    @cached_property
    def tree(self) -> Node | None:
        return parse(self.formula) if self.formula else None

    def but(self, **changes: Any) -> "Rule":
        """The same rule with some of its fields changed."""
        return _changed(self, tuple((k, tuple(v) if k == "slips" else v) for k, v in changes.items()))

    def named_like(self, naming: "Rule") -> "Rule":
        """The same formula under another rule's id, symbol and title."""
        return self.but(id=naming.id, symbol=naming.symbol, title=naming.title, minor=naming.minor)

    def using(self, **parts: str) -> "Rule":
        """The same rule with names in its formulas replaced: `using(log="ln")`, `using(divisor="(n - 1)")`."""
        return _rewritten(self, tuple(parts.items()))


def placeholders(template: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(template) if name]


@lru_cache(maxsize=4096)
def _changed(rule: Rule, changes: tuple[tuple[str, Any], ...]) -> Rule:
    return replace(rule, **dict(changes))


@lru_cache(maxsize=4096)
def _rewritten(rule: Rule, parts: tuple[tuple[str, str], ...]) -> Rule:
    words = dict(parts)

    def rewrite(formula: str | None) -> str | None:
        return formula and re.sub(r"[A-Za-z]\w*", lambda word: words.get(word[0], word[0]), formula)

    formula = rewrite(rule.formula)
    slips = [replace(slip, formula=rewrite(slip.formula)) for slip in rule.slips]
    return replace(rule, formula=formula, slips=[s for s in slips if s.formula is None or s.formula != formula])
