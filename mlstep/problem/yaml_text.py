"""YAML as people mean it: every scalar is text that knows its line, and slips are explained."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

import yaml

from mlstep.errors import Place, ProblemError

DEEPEST = 20
MOST_VALUES = 40_000
TABLE_KEYS = ("data", "distances", "similarities")

# These start anchors, tags, complex keys or folded text in YAML. Here they are parts of labels such as `?`, `>40`
# and `50%`, so they pass through the parser as private-use characters.
_SPECIAL = "?*&!%@`>"
_STAND_INS = "".join(chr(0x10FF00 + i) for i in range(len(_SPECIAL)))
_HIDE, _RESTORE = str.maketrans(_SPECIAL, _STAND_INS), str.maketrans(_STAND_INS, _SPECIAL)
_FOLDED_TEXT = re.compile(rf"(?m)(: +){_STAND_INS[-1]}(?=[-+]?[ \t]*$)")
CODE_FENCE = re.compile(r"(?m)^```\w* *$")  # left round text copied from notes
_ODD_SPACES = str.maketrans(dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " ") | dict.fromkeys("\u200b\ufeff"))


class Text(str):
    """A scalar as typed. For a block after `|`, the place is that of its first line."""

    place: Place

    def __new__(cls, text: str, place: Place | None = None) -> "Text":
        self = super().__new__(cls, text)
        self.place = place or Place("")
        return self


def plain_spaces(text: str) -> str:
    return "\n".join(unicodedata.normalize("NFC", text).translate(_ODD_SPACES).splitlines())


def is_missing(text: str) -> bool:
    return text.strip() in ("", "?", "？")


def place_of(value: Any) -> Place | None:
    """Where a value, or the first thing in it, was typed."""
    if isinstance(value, Text):
        return value.place
    inner = value if isinstance(value, list | tuple | dict) else ()
    return next(filter(None, map(place_of, inner)), None)


def key_name(typed: str) -> str:
    return re.sub(r"[-\s]+", "_", unicodedata.normalize("NFKC", typed).strip().lower())


def parse_yaml(text: str, file: str, numbered: bool = True) -> Any:
    """Lists, mappings, Text, and None for a missing value. Without `numbered`, places carry no line."""
    text = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), CODE_FENCE.sub("", plain_spaces(text)))
    text = re.sub(r"(?m)^( *(?:- )?[\w-]+:)[ \t]+", r"\1 ", text)
    text = re.sub(r"(?m)(^ *(?:- )?[\w-]+: .*?|^)[ \t]+$", r"\1", text)
    reader = _Reader(text, file, numbered)
    try:
        return reader.document()
    except yaml.MarkedYAMLError as error:
        raise reader.explain(error) from None
    except yaml.reader.ReaderError as error:
        place = reader.place(text[: error.position].count("\n"))
        raise ProblemError(
            "There is a control character here.", "Delete it, or retype the line.", place=place
        ) from None


class _Reader:
    def __init__(self, text: str, file: str, numbered: bool) -> None:
        self.lines, self.file, self.numbered = text.split("\n"), file, numbered
        hidden = _FOLDED_TEXT.sub(r"\1>", text.translate(_HIDE))
        self.events: Iterator[Any] = yaml.parse(hidden + "\n", yaml.BaseLoader)
        self.values = 0

    def place(self, index: int) -> Place:
        return Place(self.file, min(index + 1, len(self.lines)) if self.numbered else None)

    def error(self, event: Any, cause: str, cure: str) -> ProblemError:
        return ProblemError(cause, cure, place=self.place(event.start_mark.line))

    def document(self) -> Any:
        found = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                value = self.value(event, 0)
                if found is not None and value is not None:
                    raise self.error(event, "A second problem starts here.", "Keep one problem a file, or use 'parts'.")
                found = found if value is None else value
        return found

    def value(self, event: Any, depth: int, in_brackets: bool = False) -> Any:
        self.values += 1
        if depth > DEEPEST or self.values > MOST_VALUES:
            limit = f"{DEEPEST} levels of nesting" if depth > DEEPEST else f"{MOST_VALUES:,} values"
            raise self.error(event, f"The file passes the limit of {limit}.", "Make the problem smaller.")
        if isinstance(event, yaml.ScalarEvent):
            text = self.scalar(event, in_brackets)
            return None if is_missing(text) else text
        if isinstance(event, yaml.MappingStartEvent):
            return self.mapping(depth, bool(event.flow_style))
        items = []
        while not isinstance(item := next(self.events), yaml.SequenceEndEvent):
            items.append(self.value(item, depth + 1, bool(event.flow_style)))
        return items

    def scalar(self, event: Any, in_brackets: bool) -> Text:
        text = event.value.translate(_RESTORE)
        if in_brackets and not event.style and text.count("(") > text.count(")"):
            cure = "Write a list as [1, 2]. Put text that holds a comma in quotes."
            raise self.error(event, f"The comma after '{text}' ends it before its round bracket closes.", cure)
        if in_brackets and not event.style and "，" in text:
            raise self.error(event, f"'{text}' holds a full-width comma.", "Separate values with the plain comma ','.")
        if any("\ud800" <= character <= "\udfff" for character in text):
            raise self.error(event, "This text holds an escape that is not a character.", "Remove the \\u escape.")
        return Text(text, self.place(event.start_mark.line + (event.style == "|")))

    def mapping(self, depth: int, in_brackets: bool) -> dict[Text, Any]:
        found: dict[Text, Any] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self.error(
                    event, "A list or mapping stands where a key should.", 'Put the key in quotes: "A, B".'
                )
            key, following = self.scalar(event, in_brackets), next(self.events)
            if key in found:
                raise self.error(event, f"'{key}' is given twice.", "Keep one of them.")
            unmarked = isinstance(following, yaml.ScalarEvent) and following.style in (None, ">")
            if unmarked and key_name(key) in TABLE_KEYS and following.end_mark.line > following.start_mark.line:
                raise self.error(event, "The table's lines were run together.", f"Write '{key}: |' above the table.")
            found[key] = self.value(following, depth + 1, in_brackets)
            if found[key] is None and in_brackets and re.search("[:=：]", key):
                spaced = re.sub(" *[:=：] *", ": ", key, count=1)
                raise self.error(event, f"'{key}' was read as one word.", f"Write a colon and a space: {spaced}")
        return found

    def explain(self, error: yaml.MarkedYAMLError) -> ProblemError:
        problem, context = error.problem or "", error.context or ""
        at_context = error.context_mark and ("flow" in context or ("scanning a" in context and "block" not in context))
        mark = error.context_mark if at_context else error.problem_mark
        index = min(mark.line if mark else 0, len(self.lines) - 1)
        cause, cure, index = self.diagnose(index, problem, context)
        return ProblemError(cause, cure, place=self.place(index))

    def diagnose(self, index: int, problem: str, context: str) -> tuple[str, str, int]:
        line = self.lines[index]
        above = next(
            (i for i in range(index, -1, -1) if re.match(r"[^\s#-]", self.lines[i]) and ":" in self.lines[i]), 0
        )
        key, _, rest = self.lines[above].partition(":")
        for i in (index, max(index - 1, 0)):
            if glued := re.match(r"\s*([\w-]+)\s*(?::(?=\S)|[=：]\s*)(.*)", self.lines[i]):
                return "A key needs a plain colon and a space after it.", f"Write {glued[1]}: {glued[2]}", i
        if "flow" in context:
            return "A bracket is not closed, or a comma is missing.", "Match each [ with ] and each { with }.", index
        if "quoted" in context:
            return "Quoted text is not closed, or holds a backslash.", "Put it in a pair of single quotes.", index
        if index > above and rest.strip().startswith("|"):
            cure = "Indent every line of the table alike, and none of them less than the first."
            return f"This line is indented less than the first line under '{key}'.", cure, index
        if key_name(key) in TABLE_KEYS and not rest.strip() and not re.match(r"\s*(- |[^|]+: )", line):
            return "A pasted table needs a '|' after its key.", f"Write '{key}: |' and indent the table below.", above
        if "mapping values" in problem and (twice := re.match(r"\s*([^:]+): +(.*:.*)", line)):
            return "The value holds a colon.", f'Put it in quotes: {twice[1]}: "{twice[2]}"', index
        if "\\t" in problem:
            return "YAML does not allow a tab here.", "Use spaces.", index
        cure = "Write one 'key: value' a line, indent what belongs to a key, and quote text that holds : or #."
        return "This line is not a 'key: value' in line with the others.", cure, index
