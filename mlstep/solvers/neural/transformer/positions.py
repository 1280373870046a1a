"""The position code: a sine and a cosine at each of several wavelengths."""

import math
from typing import Any

from mlstep.engine import Rule, Sheet, Slip, Step
from mlstep.engine.figures import Curve, Plot, Points, floats
from mlstep.solvers.neural.attention import by_token

DIVISOR = Rule(
    "divisor[{pair}]",
    "D({pair})",
    "base^(2 * i / d)",
    "Divisor of the position for pair i = {pair}",
    idea="Raise the base to the power 2i over the number of dimensions.",
    where="i numbers the pairs of entries from 0, and d is the number of dimensions",
    slips=[Slip("exponent-halved", "base^(i / d)", "You used i/d. The power is 2i/d.")],
)
ANGLES = Rule(
    "angles",
    "angle",
    "position / D",
    "Angles, by position and pair",
    idea="Divide each position, counting from 0, by each pair's divisor.",
    slips=[Slip("positions-from-one", "(position + 1) / D", "You started at position 1. The first position is 0.")],
)
_SWAPPED = "You swapped them. In each pair the sine comes first, and then the cosine."
_DEGREES = "Your calculator is in degrees. The angles are in radians."
WAVES = [
    Rule(
        "code[{position},{column}]",
        "P({position}, {column})",
        f"{wave}(angle)",
        "Entry {column} of the code of position {position}",
        idea=f"The {place} entry of a pair is the {name} of its angle, in radians.",
        where=f"the column is the {place} of a pair",
        slips=[
            Slip("waves-swapped", f"{other}(angle)", _SWAPPED),
            Slip("degrees", f"{wave}(angle * pi / 180)", _DEGREES),
        ],
    )
    for name, place, wave, other in (("sine", "first", "sin", "cos"), ("cosine", "second", "cos", "sin"))
]
CODE = Rule(
    "code", "P", None, "Position code", idea="Each row holds the sine and cosine of each of its angles in turn."
)
_PAIRS_ASKED = 4


def position_code(sheet: Sheet, naming: Rule, positions: int, d: int, base: Any) -> Step:
    sheet.foresee((positions + 1) * d, "dimensions", "Use fewer positions or dimensions.")
    pairs, names = range((d + 1) // 2), [f"pos {position}" for position in range(positions)]
    with sheet.section("Angles", "Attention ignores order, so each position gets angles: some fast, some slow."):
        divisors = [sheet.step(DIVISOR.but(minor=i >= _PAIRS_ASKED), pair=i, i=i, d=d, base=base) for i in pairs]
        column = [[position] * len(pairs) for position in range(positions)]
        angles = sheet.step(ANGLES, position=column, D=divisors, axes=[names, [f"i={i}" for i in pairs]])
    with sheet.section("Position code", "Each angle, in radians, gives a pair of entries: its sine, then its cosine."):
        entries = [
            [
                sheet.step(
                    WAVES[j % 2].but(minor=position != min(1, positions - 1) or j > 1),
                    position=position,
                    column=f"d{j + 1}",
                    angle=angles[position][j // 2],
                )
                for j in range(d)
            ]
            for position in range(positions)
        ]
        code = sheet.found(naming, entries, axes=by_token(names, d))
        if positions > 1:
            sheet.plot(lambda: _waves(code, divisors))
    return code


def _waves(code: Step, divisors: list[Step]) -> Plot:
    rows, layers = floats(code), []
    xs = [n * (len(rows) - 1) / 200 for n in range(201)]
    for i, divisor in enumerate(floats(divisors[:2])):
        layers.append(Curve(f"d{2 * i + 1}", [(x, math.sin(x / divisor)) for x in xs], dashed=i > 0))
    points = [(position, y) for position, row in enumerate(rows) for y in row[:3:2]]
    return Plot("The fastest sines of the code", "position", "value", [*layers, Points("", points)])
