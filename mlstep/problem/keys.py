"""The base of every problem model, and the keys that all problems share."""

from collections.abc import Iterator
from functools import cache
from types import UnionType
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, model_validator

from mlstep.errors import KeyPath, ProblemError, listing, nearest, suggest
from mlstep.problem.types import Data, Encoding, Label, Labels, Names, Places, PointList, Positive
from mlstep.problem.yaml_text import key_name

ALIASES = {"eta": "rate", "learning_rate": "rate", "theta": "weights"}
_AMERICAN = (
    ("center", "centre"),
    ("neighbor", "neighbour"),
    ("ize", "ise"),
    ("ization", "isation"),
    ("color", "colour"),
)

ColumnTypes = Literal["by-content", "zero-one-as-labels", "labels"]


def key(default: Any, doc: str) -> Any:
    """A key that states part of the problem. A default of `...` makes it required."""
    return Field(default, description=doc)


def setting(default: Any, doc: str) -> Any:
    """A key that sets a convention. If the solver reads it, it is printed above the solution."""
    return Field(default, description=doc, json_schema_extra={"setting": True})


def british(word: str) -> str:
    for american, ours in _AMERICAN:
        word = word.replace(american, ours) if "size" not in word else word
    return word


def canonical_key(typed: str) -> str:
    name = british(key_name(typed))
    return ALIASES.get(name, name)


def _alternatives(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


class Keys(BaseModel):
    """A mapping of keys. It notes which are read, to print the conventions in force and warn of unused keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, protected_namespaces=())
    _read: set[str] = PrivateAttr(default_factory=set)

    if not TYPE_CHECKING:

        def __getattribute__(self, name):
            if name[0] != "_":
                private = object.__getattribute__(self, "__pydantic_private__")
                if private:
                    private["_read"].add(name)
            return object.__getattribute__(self, name)

    @classmethod
    @cache
    def choices(cls, name: str) -> tuple[str, ...]:
        """The words that a key takes, if it takes nothing else."""
        kinds = [kind for kind in _alternatives(cls.model_fields[name].annotation) if kind is not type(None)]
        if all(get_origin(kind) is Literal for kind in kinds):
            return tuple(word for kind in kinds for word in get_args(kind))
        return ("true", "false") if [(get_args(kind) or (kind,))[0] for kind in kinds] == [bool] else ()

    @classmethod
    def is_setting(cls, name: str) -> bool:
        return bool(cls.model_fields[name].json_schema_extra)

    @model_validator(mode="before")
    @classmethod
    def _normalise(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise ValueError("Keys are wanted here.", f"Write {{key: value}} with {listing(cls.model_fields, 'or')}.")
        found: dict[str, Any] = {}
        for typed, value in given.items():
            name = canonical_key(typed)
            if name not in cls.model_fields:
                raise ValueError(f"Unknown key '{typed}'.", cls._nearest_key(name), typed)
            if name in found:
                raise ValueError(f"'{name}' is given twice.", "Keep one of them.", typed)
            if value is None:
                raise ValueError(f"'{typed}' has no value.", "Give it one, or delete the line.", typed)
            found[name] = cls._choice(name, value) if isinstance(value, str) else value
        return found

    @classmethod
    def _nearest_key(cls, name: str) -> str:
        shortened = [known for known in cls.model_fields if len(known) > 2 and name.startswith(known)]
        if near := nearest(name, cls.model_fields, cutoff=0.7) or next(iter(shortened), None):
            return f"The nearest known key is '{near}'."
        own = [known for known in cls.model_fields if known not in SupervisedProblem.model_fields]
        near = nearest(name, own or cls.model_fields, cutoff=0)
        return f"The nearest known key is '{near}'." + (f" The keys here include {listing(own)}." if own else "")

    @classmethod
    def _choice(cls, name: str, typed: str) -> Any:
        field, word = cls.model_fields[name], british(key_name(typed)).replace("_", "-")
        kinds = _alternatives(field.annotation)
        words = [word for kind in kinds if get_origin(kind) is Literal for word in get_args(kind)]
        spelt = {"+1": "1", "−1": "-1", "0.5": "1/2", "z-score": "zscore", "min-max": "minmax"}.get(word, word)
        if spelt in words:
            return spelt
        if word in ("none", "null") and field.default is None and not any(Label in (k, *get_args(k)) for k in kinds):
            return None
        if words and cls.choices(name):
            raise ValueError(f"'{typed}' is not a choice for '{name}'.", suggest(word, words), name)
        return typed

    def was_given(self, name: str) -> bool:
        return name in self.model_fields_set and self.__dict__[name] is not None

    def only_one(self, *names: str) -> str | None:
        """Which of these keys was given, if any. `data` stands for `points` too."""
        spelt = {name: "points" if name == "data" and self.was_given("points") else name for name in names}
        given = [name for name in names if self.was_given(spelt[name])]
        if len(given) > 1:
            first, second = spelt[given[0]], spelt[given[1]]
            raise ProblemError(f"Both '{first}' and '{second}' are given.", "Keep one of them.", second)
        return given[0] if given else None

    def both(self, first: str, second: str) -> tuple[Any, Any]:
        """The values of two keys that go together: both, or neither."""
        if self.was_given(first) != self.was_given(second):
            given, absent = (first, second) if self.was_given(first) else (second, first)
            raise ProblemError(f"'{given}' needs '{absent}' too.", f"Add '{absent}'.", given)
        return getattr(self, first), getattr(self, second)

    def was_read(self, name: str) -> bool:
        return name in self._read

    def forget_reads(self) -> None:
        for _, keys in self.nested_keys():
            keys._read.clear()

    def nested_keys(self, path: KeyPath = ()) -> Iterator[tuple[KeyPath, "Keys"]]:
        """This mapping and every one inside it, with their paths."""
        yield path, self
        for name, value in self.__dict__.items():
            items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, tuple) else ()
            for where, inner in ((None, value), *items):
                if isinstance(inner, Keys):
                    yield from inner.nested_keys((*path, name) if where is None else (*path, name, where))


class BaseProblem(Keys):
    solver: Label | None = key(None, "The solver's name.")
    title: Label | None = key(None, "A heading.")
    question: Label | None = key(None, "The text shown above the problem.")
    source: Label | None = key(None, "Where the problem is from.")
    ask: Labels | None = key(None, "Ids of the steps asked for; * is a wildcard.")
    marks: Positive | None = key(None, "What the problem is worth.")
    parts: Any = key(None, "A mapping of part names to keys that override the file's.")
    carry: Places | None = key(None, "Round each step to this many places, and go on with that.")
    ties: Literal["first", "last"] = key("first", "Which of several equal candidates is taken.")


class TableProblem(BaseProblem):
    """A problem with a table of rows."""

    supervised: ClassVar[bool] = False
    needs_features: ClassVar[bool] = True

    data: Data | None = key(None, "The table, header first, or the path of a CSV, TSV or xlsx file.")
    points: PointList | None = key(None, "Short for a table of numbers: coordinates, or names and coordinates.")
    names: Names | None = key(None, "Names for the rows.")
    encoding: Encoding | None = key(None, "The code page of a CSV or TSV file that is not UTF-8.")
    id: Label | None = key(None, "The column that names the rows.")
    target: Label | None = key(None, "The column to predict; a supervised solver takes the last by default.")
    features: Names | None = key(None, "The columns to use; by default all but id and target.")
    categorical: Names | None = key(None, "Columns to read as labels.")
    numeric: Names | None = key(None, "Columns to read as numbers.")
    query: Any = key(None, "What to predict: one row, a list of rows, or a mapping of names to rows.")

    def column_types(self) -> ColumnTypes:
        """How columns are typed where `categorical` and `numeric` do not say."""
        return "by-content"


class SupervisedProblem(TableProblem):
    supervised: ClassVar[bool] = True

    classes: Names | None = key(None, "The classes, in the order that settles ties.")
