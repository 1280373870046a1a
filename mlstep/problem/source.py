"""A problem as typed, and its way to a typed model or a located error."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from mlstep import catalogue
from mlstep.errors import KeyPath, Place, ProblemError, nearest
from mlstep.problem.files import STANDARD_INPUT, read_text
from mlstep.problem.keys import Keys, canonical_key
from mlstep.problem.table import Context, RawTable
from mlstep.problem.yaml_text import DEEPEST, Text, is_missing, parse_yaml, place_of

K = TypeVar("K", bound=Keys)
_PROSE = ("title", "question", "source")
_WANTED = {
    "tuple_type": ("A list is wanted here.", "Write it as [1, 2, 3]."),
    "dict_type": ("A mapping is wanted here.", "Write it as {name: value, ...}."),
}


@dataclass(frozen=True)
class Source:
    keys: Mapping[str, Any]
    name: str = ""
    path: Path | None = None
    options: Mapping[str, Any] = field(default_factory=dict)  # keys that beat the file's, and its parts'

    def get(self, name: str) -> Any:
        return next((value for typed, value in self.keys.items() if canonical_key(typed) == name), None)

    def with_keys(self, changes: Mapping[str, Any]) -> "Source":
        changed = {canonical_key(name) for name in changes}
        if changed & {"data", "points"}:
            changed |= {"data", "points"}
        kept = {name: value for name, value in self.keys.items() if canonical_key(name) not in changed}
        return replace(self, keys={**kept, **changes})

    def with_options(self, options: Mapping[str, str]) -> "Source":
        """With keys typed on the command line, each read as YAML. `learner.k` reaches inside a mapping."""
        source = self
        for name, text in options.items():
            outer, _, inner = name.partition(".")
            place = Place(f"--{name.replace('_', '-')}")
            as_typed = canonical_key(name) in _PROSE or (canonical_key(name) == "data" and "\n" in text.strip())
            value = Text(text, place) if as_typed else parse_yaml(text, place.file, numbered=False)
            if canonical_key(name) == "data" and isinstance(value, str) and not as_typed:
                value = Text(str(Path(value).absolute()), place)
            if inner and isinstance(source.get(outer), dict):
                value = dict(Source(source.get(outer)).with_keys({Text(inner, place): value}).keys)
            source = source.overridden({Text(outer, place): value})
        return source

    def overridden(self, changes: Mapping[str, Any]) -> "Source":
        return replace(self.with_keys(changes), options={**self.options, **changes})

    def place_at(self, path: KeyPath) -> Place:
        """The line of the deepest part of the path that was typed."""
        place, value = Place(self.name), self.keys
        for part in path:
            if isinstance(value, Mapping):
                spellings = [name for name in value if name == part] or [
                    name for name in value if canonical_key(name) == canonical_key(str(part))
                ]
                if spellings:
                    place, value = place_of(spellings[0]) or place, value[spellings[0]]
            elif isinstance(value, list) and isinstance(part, int) and part < len(value):
                value = value[part]
                place = place_of(value) or place
        return place

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Give any error raised inside its file and line."""
        try:
            yield
        except ProblemError as error:
            if error.place is None or not error.place.file:
                error.place = self.place_at(error.at) if self.place_at(error.at).file else None
            raise

    def context(self) -> Context:
        encoding = self.get("encoding")
        try:
            b"a".decode(encoding or "utf-8", "ignore")
        except (LookupError, TypeError, ValueError):
            encoding = None  # reported when the key is validated
        return Context(self.path.parent if self.path else Path(), encoding)

    def validated(self, model: type[K], context: Context) -> K:
        try:
            keys = model.model_validate(dict(self.keys), context=context)
        except ValidationError as errors:
            raise _explained(errors) from None
        keys.forget_reads()
        return keys

    def typed_in_decimals(self, problem: Keys) -> bool:
        """A table is judged as it was read, since it may be in another file or have decimal commas."""
        tables = {name: value.rows for name, value in problem.__dict__.items() if isinstance(value, RawTable)}
        typed = [value for name, value in self.keys.items() if canonical_key(name) not in (*_PROSE, *tables)]
        return bool(re.search(r"\.\d|\d%|\de-\d", repr([*typed, *tables.values()])))


def checked(kind: Any, given: Any, at: str | KeyPath) -> Any:
    """Validate the value of a key whose type depends on other keys."""
    try:
        return TypeAdapter(kind).validate_python(given, context=Context())
    except ValidationError as errors:
        raise _explained(errors, (at,) if isinstance(at, str) else at) from None


def _explained(errors: ValidationError, at: KeyPath = ()) -> ProblemError:
    details = errors.errors()
    # Of the branches of a union, the one that got furthest is the one that was meant.
    first = [detail for detail in details if detail["loc"][:1] == details[0]["loc"][:1]]
    detail: Any = max(first, key=lambda d: (len(d["loc"]), d["type"] == "value_error"))
    path = (*at, *detail["loc"])
    names = [part for part in path if isinstance(part, str) and re.fullmatch(r"[\w -]+", part)]
    if detail["type"] == "missing":
        return ProblemError(f"The key '{path[-1]}' is missing.", f"Add '{path[-1]}: ...'.", path)
    if detail["type"] == "value_error":
        cause, cure, *deeper = (*detail["ctx"]["error"].args, "")[: max(2, len(detail["ctx"]["error"].args))]
        path = (*path, *deeper)
    else:
        cause, cure = _WANTED.get(detail["type"], (f"{detail['msg']}.", "See 'mlstep new' for an example."))
    return ProblemError(f"In '{names[0]}': {cause[0].lower()}{cause[1:]}" if names else cause, cure, path)


def from_text(text: str, name: str, path: Path | None = None) -> Source:
    keys = parse_yaml(text, name)
    if keys is None:
        raise ProblemError(
            "The file is empty.", "'mlstep new nb' prints a problem to start from.", place=Place(name, 1)
        )
    if not isinstance(keys, dict):
        cure = "A problem is lines of 'key: value'. A table goes under 'data: |', or in a file named by 'data'."
        raise ProblemError("The file holds no keys.", cure, place=place_of(keys) or Place(name))
    return Source(keys, name, path)


def from_file(name: str) -> Source:
    """A path, `-` for standard input, or a bundled name. An existing file wins."""
    if name == STANDARD_INPUT:
        return from_text(read_text(name), "standard input")
    path = Path(name)
    if not is_present(path):
        solver = name.lower().partition("/")[0]
        path = catalogue.bundled(solver).get(name.lower(), path) if solver in catalogue.TOPIC_OF else path
    if not is_present(path):
        near = nearest(name, catalogue.bundled())
        cure = f"Did you mean {near}?" if near else "Check the path. 'mlstep list' shows the bundled problems."
        raise ProblemError("There is no such file or bundled problem.", cure, place=Place(name))
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        return Source({Text("data", Place(name)): Text(path.name, Place(name))}, name, path)
    return from_text(read_text(path), name, path)


def is_present(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # a name too long to be a file's
        return False


def from_python(value: Any, place: Place, depth: int = 0) -> Any:
    """Python's values as the text that would have been typed for them."""
    if depth > DEEPEST:
        raise ProblemError(f"The problem passes the limit of {DEEPEST} levels of nesting.", "Flatten it.", place=place)
    if hasattr(value, "to_dict") and hasattr(value, "columns"):  # a data frame
        value = value.to_dict("list")
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {Text(str(name), place): from_python(inner, place, depth + 1) for name, inner in value.items()}
    if isinstance(value, list | tuple | range):
        return [from_python(inner, place, depth + 1) for inner in value]
    if isinstance(value, Text):
        return value
    if value is None or value != value or is_missing(str(value)):
        return None
    return Text(str(value).lower() if isinstance(value, bool) else str(value), place)
