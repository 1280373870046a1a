"""Numbers, formulas, and the sheet that records steps. These are the names that a solver needs."""

from mlstep.engine.numbers import EPSILON, HALF, INFINITY, ONE, UNDEFINED, ZERO, Num
from mlstep.engine.rule import Rule, Slip
from mlstep.engine.sheet import Sheet, make_table, mark
from mlstep.engine.solution import Given, Worked
from mlstep.engine.step import Known, Step, by_value, compare, is_finite, is_undefined, value_of

__all__ = [
    "EPSILON",
    "HALF",
    "INFINITY",
    "ONE",
    "UNDEFINED",
    "ZERO",
    "Given",
    "Known",
    "Num",
    "Rule",
    "Sheet",
    "Slip",
    "Step",
    "Worked",
    "by_value",
    "compare",
    "is_finite",
    "is_undefined",
    "make_table",
    "mark",
    "value_of",
]
