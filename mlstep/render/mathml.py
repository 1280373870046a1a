"""Formulas as MathML Core. Every method gives exactly one element."""

from collections.abc import Sequence
from html import escape

from mlstep.engine.notation import Notation
from mlstep.render.glyphs import printable


class MathML(Notation):
    stacks_fractions = True

    def number(self, digits: str) -> str:
        mantissa, _, exponent = digits.partition("e")
        if not exponent:
            return f"<mn>{digits}</mn>"
        return self.row(
            [
                self.number(mantissa),
                self.operator("×"),
                self.raised("<mn>10</mn>", f"<mn>{exponent.replace('-', '−')}</mn>"),
            ]
        )

    def word(self, letters: str) -> str:
        return f"<mi>{escape(letters)}</mi>"

    def label(self, text: str) -> str:
        # Not mtext, which counts as space, so that a sign beside it loses its own.
        return f'<mi mathvariant="normal">{escape(printable(text)).replace(" ", "&#160;")}</mi>'

    def mark(self, sign: str) -> str:
        if sign == " ":
            return '<mspace width="0.25em"></mspace>'
        shown = {"-": "−", "'": "′", "Σ": "∑", "Π": "∏"}.get(sign, sign)
        return f'<mo stretchy="false" largeop="false" lspace="0" rspace="0">{escape(shown)}</mo>'

    def operator(self, sign: str, tight: bool = False) -> str:
        space = "0.15em" if sign == "·" else "0.25em"
        return f'<mo form="infix" lspace="{space}" rspace="{space}">{escape(sign.replace("-", "−"))}</mo>'

    def row(self, parts: Sequence[str]) -> str:
        return f"<mrow>{''.join(parts)}</mrow>"

    def fenced(self, inner: str, fences: str = "()") -> str:
        if "<mfrac" not in inner and "<mtable" not in inner:
            return self.row([self.mark(fences[0]), inner, self.mark(fences[1])])
        left, right = (f'<mo stretchy="true" lspace="0" rspace="0">{fence}</mo>' for fence in fences)
        return self.row([left, inner, right])

    def fraction(self, top: str, bottom: str, tight: bool) -> str:
        return f"<mfrac>{top}{bottom}</mfrac>"

    def root(self, inner: str) -> str:
        return f"<msqrt>{inner}</msqrt>"

    def raised(self, base: str, exponent: str) -> str:
        return f"<msup>{base}{exponent}</msup>"

    def lowered(self, base: str, subscript: str) -> str:
        return f"<msub>{base}{subscript}</msub>"

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        # Borders, since stretched brackets need a maths font that a phone may not have.
        body = "".join(f"<mtr>{''.join(f'<mtd>{entry}</mtd>' for entry in row)}</mtr>" for row in rows)
        return f'<mtable class="matrix">{body}</mtable>'
