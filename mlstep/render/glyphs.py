"""Text that is safe for a terminal, and its plain spelling where the terminal has only ASCII."""

import re
import unicodedata

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_ASCII = str.maketrans(
    {chr(code): unicodedata.name(chr(code)).split()[-1].lower() for code in range(ord("α"), ord("ω") + 1)}
    | {"λ": "lambda", "Δ": "Delta"}
    | {"Σ": "sum", "Π": "prod", "·": "*", "×": "x", "≈": "~", "≤": "<=", "≥": ">=", "≠": "!=", "…": "...", "−": "-"}
    | {"∞": "inf", "‖": "||", "⌊": "floor(", "⌋": ")", "⌈": "ceil(", "⌉": ")", "→": "->", "←": "<-", "±": "+/-"}
    | {"∂": "d", "∇": "grad ", "²": "^2", "ŷ": "y^", "⊙": "*", "✓": "+", "✗": "x", "–": "-", "’": "'", "ℓ": "l"}
    | dict.fromkeys("─━", "-")
    | dict.fromkeys("│⎡⎢⎣⎤⎥⎦", "|")
    | dict.fromkeys("├└┌┐┘┤┬┴┼", "+")
    | {"═": "="}
)


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text).replace("\t", " ")


def in_ascii(text: str) -> str:
    text = re.sub(r"(\d?)√([\d.]+|\w+)?", lambda m: f"{m[1] and m[1] + '*'}sqrt{f'({m[2]})' if m[2] else ''}", text)
    return text.translate(_ASCII).encode("ascii", "backslashreplace").decode()
