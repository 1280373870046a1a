"""From a problem as typed to its worked solution."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import ModuleType

from mlstep import catalogue
from mlstep.engine import Worked, ids, numbers
from mlstep.engine.display import Style
from mlstep.engine.notation import plain
from mlstep.engine.sheet import Overrides, Record, Sheet
from mlstep.engine.solution import Section, Statement
from mlstep.errors import ProblemError
from mlstep.problem import statement, types
from mlstep.problem.keys import BaseProblem, canonical_key
from mlstep.problem.source import Source
from mlstep.problem.yaml_text import key_name

MOST_PARTS = 26


@dataclass(frozen=True)
class Part:
    name: str  # empty for a problem without parts
    source: Source
    solver: ModuleType
    problem: BaseProblem

    @property
    def prefix(self) -> str:
        return f"part[{self.name}]/" if self.name else ""


@dataclass(frozen=True)
class Exercise:
    """A problem that has been read and checked, ready to be solved any number of times."""

    source: Source
    solver: str
    parts: tuple[Part, ...]
    warnings: tuple[str, ...]
    files: tuple[Path, ...]  # everything it was read from

    @cached_property
    def prefers_decimals(self) -> bool:
        return any(part.problem.carry or part.source.typed_in_decimals(part.problem) for part in self.parts)

    def changed(self, options: dict[str, str]) -> "Exercise":
        return load(self.source.with_options(options), self.solver)


def load(source: Source, solver: str | None = None) -> Exercise:
    """`solver` is the command that was called. It beats the file's, so one table can serve several solvers."""
    context = source.context()
    parts = []
    for name, part in _part_sources(source):
        with part.locating():
            typed = part.get("solver")
            own = name and typed != source.get("solver")
            chosen = catalogue.solver_name(_text(typed, "solver") if own or not solver else solver)
            module = catalogue.solver_module(chosen)
            if isinstance(typed, str) and key_name(typed) != chosen:
                context.warnings.append(
                    f"{part.place_at(('solver',))}: the file is for '{typed}'; solving as '{chosen}'."
                )
            parts.append(Part(name, part, module, part.validated(module.Problem, context)))
    files = (*([source.path] if source.path else []), *context.files)
    first = parts[0].solver.__name__.rpartition(".")[2]
    return Exercise(source, solver or first, tuple(parts), tuple(dict.fromkeys(context.warnings)), files)


def _text(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise ProblemError(f"The problem does not name its {key}.", "Add a line such as 'solver: nb'.", key)
    return value


def _part_sources(source: Source) -> Iterator[tuple[str, Source]]:
    parts = source.get("parts")
    if parts is None:
        yield "", source
        return
    with source.locating():
        if not isinstance(parts, dict) or not 0 < len(parts) <= MOST_PARTS:
            cure = "Write, say, parts: {a: {smoothing: none}, b: {smoothing: laplace}}."
            raise ProblemError(f"'parts' must map 1 to {MOST_PARTS} names to their keys.", cure, "parts")
        shared = {k: v for k, v in source.keys.items() if canonical_key(k) not in ("parts", "question", "marks")}
        for name, keys in parts.items():
            if not isinstance(keys or {}, dict) or Source(keys or {}).get("parts"):
                raise ProblemError(
                    f"Part '{name}' must hold keys, and no parts.", "Write {key: value}.", ("parts", name)
                )
            yield name, replace(source, keys=shared).with_keys(keys or {}).with_keys(source.options)


def run(
    exercise: Exercise, progress: Callable[[int, int | None], None] | None = None, slip: str | None = None
) -> Worked:
    source = exercise.source
    solution = _begin(exercise)
    record = Record(solution, Overrides(slip=slip), progress)
    unused = []
    for part in exercise.parts:
        part.problem.forget_reads()
        with part.source.locating():
            written = _solve(record, part)
            statement.complete(written, part.problem, solution)
            _ask(solution, part)
        unused.append({(part.source.place_at(path), path[-1]) for path in statement.unused_keys(part.problem)})
    for place, key in sorted(set.intersection(*unused), key=lambda pair: (pair[0].line or 0, str(pair[1]))):
        solution.warnings.append(f"{place}: '{key}' is not used here, so it changes nothing.".removeprefix(": "))
    if exercise.parts[0].name:
        solution.statement.question = str(source.get("question") or "")
        with source.locating():
            solution.statement.marks = _marks(source.get("marks"))
    return solution


def rerun(exercise: Exercise, overrides: Overrides) -> Worked:
    """Solve it as somebody else did. Their values may lead nowhere, so the solution may stop short."""
    solution = _begin(exercise)
    record = Record(solution, overrides)
    for part in exercise.parts:
        try:
            _solve(record, part)
        except (ProblemError, ArithmeticError, LookupError, TypeError, ValueError, AttributeError, RecursionError):
            continue
    return solution


def _begin(exercise: Exercise) -> Worked:
    source = exercise.source
    title, origin = (value if isinstance(value, str) else "" for value in map(source.get, ("title", "source")))
    solution = Worked(exercise.solver, str(title or catalogue.SUMMARY[exercise.solver]), str(origin))
    solution.warnings.extend(exercise.warnings)
    solution.prefers_decimals = exercise.prefers_decimals
    return solution


def _solve(record: Record, part: Part) -> Statement:
    problem = part.problem
    written = Statement(part=part.name) if part.name else record.solution.statement
    written.question = str(problem.question or "")
    written.marks = _marks(part.source.get("marks"))
    sheet = Sheet(record, written, problem.ties, problem.carry, part.prefix)
    token = numbers.keep_irrationals.set(True)
    try:
        with sheet.open(Section(f"({part.name})", statement=written)) if part.name else nullcontext():
            part.solver.solve(sheet, problem)
    finally:
        numbers.keep_irrationals.reset(token)
    return written


def _marks(typed: object) -> str:
    try:
        return "" if typed is None else plain(Style(2, True).brief(types.number(typed))[0])
    except ValueError as error:
        raise ProblemError(error.args[0], error.args[1], "marks") from None


def _ask(solution: Worked, part: Part) -> None:
    own = {id_.removeprefix(part.prefix): step for id_, step in solution.steps.items() if id_.startswith(part.prefix)}
    try:
        wanted = {id_ for typed in part.problem.ask or () for id_ in ids.find(typed.removeprefix(part.prefix), own)}
    except ProblemError as error:
        raise ProblemError(error.cause, error.cure, "ask") from None
    if wanted:
        asked = [step for id_, step in own.items() if id_ in wanted]
        solution.asked += asked
        solution.answers = [step for step in solution.answers if not step.id.startswith(part.prefix)] + asked
