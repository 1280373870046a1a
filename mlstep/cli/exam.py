"""`mlstep exam`."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from mlstep.cli.asking import choose_option, completions, concept_mark, pose_concept, read_as, show_blocks, show_mark
from mlstep.cli.check import show_marks
from mlstep.cli.console import command_line, open_store, say, show_command
from mlstep.cli.documents import document_files, format_of
from mlstep.cli.new import fresh_seed
from mlstep.cli.options import Flavour, FlavourOption, Level, LevelOption, Seed, Topics
from mlstep.cli.output import write_files
from mlstep.cli.prompts import Stop, ask
from mlstep.engine import Step
from mlstep.engine.formula import Unreadable
from mlstep.errors import counted
from mlstep.render.blocks import Block, Heading, Paragraph, shifted
from mlstep.render.outline import View, outline
from mlstep.revision.paper import Calculation, Paper, set_paper
from mlstep.revision.plan import Course
from mlstep.revision.skills import CARD, chosen_topics
from mlstep.revision.store import Store
from mlstep.tutor.marker import Marker
from mlstep.tutor.questions import form
from mlstep.tutor.sheets import mark_sheet
from mlstep.tutor.verdicts import Mark, score, slips_made

_LETTERS = "abcdefgh"


def heading(n: int, calculation: Calculation) -> Heading:
    return Heading(f"Question {n}. {calculation.fresh.solution.title} [{counted(len(calculation.steps), 'mark')}]", 1)


def concepts_heading(paper: Paper) -> Heading:
    return Heading(f"Question {len(paper.calculations) + 1}. Concepts [{counted(len(paper.concepts), 'mark')}]", 1)


def statement(calculation: Calculation) -> list[Block]:
    return outline(calculation.fresh.solution, View(show="questions"))[1:]


def working(calculation: Calculation) -> list[Block]:
    """The full solution, ending with the steps that were asked."""
    solution = calculation.fresh.solution
    return shifted(outline(replace(solution, answers=list(calculation.steps)), View())[1:], 1)


def front(paper: Paper, title: str) -> list[Block]:
    rubric = f"{paper.minutes} minutes; {paper.marks} marks, one for each answer. Give exact values, or 4 decimal places and at least 3 figures."
    return [Heading(f"{title} {paper.seed}", 0), Paragraph(rubric)]


def printed(paper: Paper) -> tuple[list[Block], list[Block]]:
    """The paper, and its solutions."""
    asked, solved = front(paper, "Mock paper"), front(paper, "Solutions to mock paper")
    for n, calculation in enumerate(paper.calculations, 1):
        parts = "\n".join(f"({letter}) {step.title}" for letter, step in zip(_LETTERS, calculation.steps, strict=False))
        asked += [
            heading(n, calculation),
            *statement(calculation),
            Paragraph(f"Show your working, and give:\n{parts}", "question"),
        ]
        solved += [heading(n, calculation), *working(calculation)]
    asked.append(concepts_heading(paper))
    solved.append(concepts_heading(paper))
    for n, question in enumerate(paper.concepts, 1):
        options = dict(zip(question.options(paper.seed), _LETTERS, strict=False))
        asked.append(
            Paragraph(
                "\n".join([f"{n}. {question.ask}", *(f"({letter}) {text}" for text, letter in options.items())]),
                "question",
            )
        )
        reasons = [
            f"({letter}) {'Right' if text == question.right else 'Wrong'}: {text.rstrip('.')}. {question.reason(text)}"
            for text, letter in options.items()
        ]
        solved.append(Paragraph("\n".join([f"{n}. {question.ask}", *reasons]), "question"))
    return asked, solved


@dataclass
class Sitting:
    """Answers are saved as they are given, and marked only at the end."""

    store: Store
    key: str
    paper: Paper
    seconds_used: float = 0
    answers: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.started = time.monotonic() - self.seconds_used

    def seconds_left(self) -> float:
        return 60 * self.paper.minutes - (time.monotonic() - self.started)

    def clock(self) -> str:
        minutes, seconds = divmod(max(int(self.seconds_left()), 0), 60)
        return f"{minutes}:{seconds:02} left"

    def give(self, id_: str, answer: str) -> None:
        if self.seconds_left() > 0:
            self.answers[id_] = answer
        self.save()

    def save(self) -> None:
        self.store.save(
            self.key, {"seed": self.paper.seed, "seconds": time.monotonic() - self.started, "answers": self.answers}
        )

    def is_open(self, id_: str) -> bool:
        return id_ not in self.answers and self.seconds_left() > 0

    def sit(self) -> None:
        show_blocks(front(self.paper, "Mock paper"))
        say("There are no hints. Type skip to leave one out, or quit to pause.", "dim")
        for n, calculation in enumerate(self.paper.calculations, 1):
            marker = Marker(calculation.fresh.exercise, calculation.fresh.solution)
            if any(self.is_open(f"{n}/{step.id}") for step in calculation.steps):
                say()
                show_blocks([heading(n, calculation), *statement(calculation)])
            for letter, step in zip(_LETTERS, calculation.steps, strict=False):
                if self.is_open(f"{n}/{step.id}"):
                    say()
                    say(
                        f"{step.title} ({form(step, max(marker.places(step) or 0, 4))}) [{self.clock()}]",
                        "bold",
                        f"({letter}) ",
                        "    ",
                    )
                    self.give(f"{n}/{step.id}", self.answer(marker, step))
        if any(self.is_open(question.id) for question in self.paper.concepts):
            say()
            show_blocks([concepts_heading(self.paper)])
        for n, question in enumerate(self.paper.concepts, 1):
            if self.is_open(question.id):
                self.give(question.id, choose_option(pose_concept(question, self.paper.seed, f"{n}. "), self.clock))

    def answer(self, marker: Marker, step: Step) -> str:
        def status(text: str) -> str:
            return f"{self.clock()} · {read_as(marker, [text], [step]) if text.strip() else 'skip · quit'}"

        while (reply := ask(status, completions(marker, [step]))).lower() != "skip":
            try:
                if reply in ("", "?"):
                    raise Unreadable("there are no hints in an exam; type an answer or skip")
                marker.read(reply, step)
            except Unreadable as error:
                show_mark(Mark(step.id, "unreadable", f"I cannot read that: {error}."))
            else:
                return reply
        return ""

    def report(self) -> None:
        results: list[tuple[str, Mark]] = []
        sheets: list[Any] = []
        for n, calculation in enumerate(self.paper.calculations, 1):
            marker = Marker(calculation.fresh.exercise, calculation.fresh.solution)
            given = {step.id: self.answers.get(f"{n}/{step.id}", "") for step in calculation.steps}
            marks = mark_sheet(marker, given, drop_unreached=False)
            sheets.append((marker, marks, given))
            results += [(marker.solution.solver, mark) for mark in marks.values()]
        concepts = [concept_mark(question, self.answers.get(question.id, "")) for question in self.paper.concepts]
        results += [(CARD + question.card, mark) for question, mark in zip(self.paper.concepts, concepts, strict=True)]
        for skill, mark in results:
            if mark.verdict != "skipped":
                self.store.record(skill, mark)
        self.store.save(self.key, None)
        self.show_report(sheets, concepts)
        marks = [mark for _, mark in results]
        say()
        say(f"Score: {score(marks)}/{len(marks)} ({score(marks) / len(marks):.0%})", "bold")
        for n, (marker, own, _) in enumerate(sheets, 1):
            say(f"Question {n} ({marker.solution.solver}): {score(own.values())}/{len(own)}", first="  ")
        say(f"Concepts: {score(concepts)}/{len(concepts)}", first="  ")
        for name in slips_made(marks):
            say(f"Slip: {name}")
        weakest, own, _ = min(sheets, key=lambda sheet: score(sheet[1].values()) / len(sheet[1]))
        show_command(
            f"mlstep quiz {weakest.solution.solver}" if score(own.values()) < len(own) else "mlstep review", "Next: "
        )

    def show_report(self, sheets: Sequence[Any], concepts: Sequence[Mark]) -> None:
        say()
        show_blocks([Heading("Time is up. Your marked paper" if self.seconds_left() <= 0 else "Your marked paper", 0)])
        for n, (calculation, sheet) in enumerate(zip(self.paper.calculations, sheets, strict=True), 1):
            say()
            show_blocks([heading(n, calculation)])
            show_marks(*sheet)
            say()
            show_blocks(working(calculation))
        say()
        show_blocks([concepts_heading(self.paper)])
        for question, mark in zip(self.paper.concepts, concepts, strict=True):
            show_mark(mark, question.ask)


def command(
    topics: Topics = None,
    minutes: Annotated[int, typer.Option(min=5, max=240, metavar="N", help="How long the paper is.")] = 60,
    seed: Seed = None,
    level: LevelOption = Level.exam,
    out: Annotated[
        Path | None,
        typer.Option(
            "-o", "--out", metavar="PATH", help="Write the paper, and its solutions beside it: .pdf, .md or .html."
        ),
    ] = None,
    flavour: FlavourOption = Flavour.plain,
    restart: Annotated[bool, typer.Option("--restart", help="Do not resume a paused paper.")] = False,
) -> None:
    """Sit a mock paper against the clock, or print one. Without --topics it covers those that review remembers."""
    format_, store = format_of(out) if out else "", open_store()
    # A seed names one paper for everybody, so it ignores what this student's course is.
    chosen = chosen_topics(topics) if topics else Course.load(store).topics if seed is None else []
    key = f"exam {sorted(chosen)} {minutes} {seed} {level}"
    place = ({} if restart or out else store.load(key)) or {
        "seed": fresh_seed() if seed is None else seed,
        "seconds": 0,
        "answers": {},
    }
    paper = set_paper(chosen, minutes, place["seed"], level.value)
    if out:
        paths = (out, out.with_name(f"{out.stem}-solutions{out.suffix}"))
        write_files(
            {
                name: content
                for blocks, path in zip(printed(paper), paths, strict=True)
                for name, content in document_files(blocks, path, flavour.value, format_).items()
            }
        )
        say(f"Wrote {paths[0]} and {paths[1]}.", stderr=True)
        return
    sitting = Sitting(store, key, paper, place["seconds"], place["answers"])
    try:
        sitting.sit()
    except (Stop, KeyboardInterrupt) as stop:
        # A piped script that ends has handed in its paper; a person who leaves has paused it.
        if not (isinstance(stop, Stop) and stop.input_ended):
            sitting.save()
            say()
            say(f"Paused with {sitting.clock()}. Your answers are kept.")
            show_command(command_line(), "Resume: ")
            return
    sitting.report()
