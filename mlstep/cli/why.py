"""`mlstep why`."""

import json
from collections.abc import Mapping
from typing import Annotated

import typer

from mlstep.cli.console import command_line, say, show_command
from mlstep.cli.options import Report, ReportOption, exactly, split_words, words_argument
from mlstep.cli.problems import open_exercise, solved
from mlstep.engine import Step, Worked, ids
from mlstep.errors import ProblemError, listing
from mlstep.tutor import messages
from mlstep.tutor.marker import Marker
from mlstep.tutor.why import Explanation, explain_all

MOST_VALUES = 20


def target(solution: Worked, word: str) -> tuple[Step | None, str]:
    typed, equals, value = word.rpartition("=")
    found = ids.find(typed, solution.steps) if equals else []
    if len(found) > 1:
        raise ProblemError(f"'{typed}' fits {listing(found)}.", "Give one id, or none to try every step.")
    return solution.steps[found[0]] if found else None, value


def reproduction(file: str, keys: Mapping[str, str], found: Explanation) -> str:
    options = {**keys, **found.changes} | ({"slip": found.variant.slip} if found.variant.slip else {})
    words = [word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", value)]
    return command_line("solve", file, *words, "--only", ids.dotted(found.id))


def command(
    words: Annotated[
        list[str] | None, words_argument("FILE [ID=]VALUE...", "The problem, and the numbers to explain.")
    ] = None,
    format_: ReportOption = Report.text,
) -> None:
    """Find the convention, rounding or mistake that gives someone else's number. Without ID it tries every step."""
    plain, keys = split_words(words)
    exactly(range(2, MOST_VALUES + 2), plain, "why FILE [ID=]VALUE...")
    exercise = open_exercise(plain[0], keys)
    marker = Marker(exercise, solved(exercise))
    targets = [target(marker.solution, word) for word in plain[1:]]
    findings = explain_all(marker, targets)
    if format_ == Report.json:
        explanations = [
            {
                "id": e.id,
                "changes": e.changes,
                "mistake": e.mistake,
                "message": e.message,
                "command": reproduction(plain[0], keys, e),
            }
            for finding in findings
            for e in finding.explanations
        ]
        print(
            json.dumps({"explanations": explanations, "cautions": [f.caution for f in findings if f.caution]}, indent=1)
        )
    else:
        for i, (finding, (step, _)) in enumerate(zip(findings, targets, strict=True)):
            if i:
                say()
            say(
                f"{step.symbol} = {finding.typed}, against {messages.value_text(step.value, marker.style)} here"
                if step
                else finding.typed,
                "bold",
            )
            for found in finding.explanations:
                where = "" if step else f"As {found.id}: "
                say(
                    where + (f"Slip {found.mistake}. " if found.mistake else "") + found.message,
                    first="  - ",
                    rest="    ",
                )
                show_command(reproduction(plain[0], keys, found), "    ")
            if finding.caution:
                say(finding.caution, "yellow", "  ")
    raise typer.Exit(int(not all(finding.explanations for finding in findings)))
