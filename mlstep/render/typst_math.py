"""Formulas in Typst. Users' text goes in only as string literals, which Typst never reads as markup."""

from collections.abc import Sequence

from mlstep.engine.notation import Notation
from mlstep.render.glyphs import printable

_MARKS = {
    " ": "thin",
    "Σ": "inline(sum)",
    "Π": "inline(product)",
    "-": "minus",
    "'": "prime",
    "·": "dot.op",
    "|": "divides",
    "‖": 'class("normal", bar.v.double)',
    "…": "dots.h",
}


def literal(text: str) -> str:
    escaped = printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'


class TypstMath(Notation):
    stacks_fractions = True

    def number(self, digits: str) -> str:
        mantissa, _, exponent = digits.partition("e")
        return f"{mantissa} times 10^({exponent})" if exponent else digits

    def word(self, letters: str) -> str:
        return letters if len(letters) == 1 and letters.isalpha() else self.label(letters)

    def label(self, text: str) -> str:
        # The class keeps Typst from putting its own spaces round text.
        return f'class("normal", upright({literal(text)}))'

    def mark(self, sign: str) -> str:
        if sign == "'":
            return 'attach("", tr: prime)'
        return _MARKS.get(sign) or f"\\u{{{ord(sign):x}}}"

    def operator(self, sign: str, tight: bool = False) -> str:
        return self.mark(sign)

    def row(self, parts: Sequence[str]) -> str:
        # Typst keeps a space that stands beside text, so there is one only where two words would run together.
        return "".join(part if part.endswith((")", "}")) else f"{part} " for part in parts).rstrip()

    def series(self, entries: Sequence[str]) -> str:
        return f" {self.mark(',')} ".join(entries)

    def fenced(self, inner: str, fences: str = "()") -> str:
        left, right = (f"\\u{{{ord(fence):x}}}" for fence in fences)
        return f"lr({left} {inner} {right})"

    def fraction(self, top: str, bottom: str, tight: bool) -> str:
        return f"frac({top}, {bottom})"

    def root(self, inner: str) -> str:
        return f"sqrt({inner})"

    def raised(self, base: str, exponent: str) -> str:
        return f"attach({base}, tr: {exponent})"

    def lowered(self, base: str, subscript: str) -> str:
        return f"attach({base}, br: {subscript})"

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        return f'mat(delim: "[", align: #right, column-gap: #1em, {"; ".join(map(", ".join, rows))};)'
