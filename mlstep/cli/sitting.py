"""Sitting a mock paper against the clock, and its marked report."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any

from mlstep.cli.asking import completions, read_as
from mlstep.cli.concepts import choose_option, concept_mark, pose_concept
from mlstep.cli.console import say, show_command
from mlstep.cli.paper_layout import concepts_heading, front, heading, statement, working
from mlstep.cli.prompts import ask
from mlstep.cli.showing import show_blocks, show_mark, show_marks
from mlstep.engine import Step
from mlstep.engine.formula import Unreadable
from mlstep.render.blocks import Heading
from mlstep.revision.paper import Paper
from mlstep.revision.skills import CARD
from mlstep.revision.store import Store
from mlstep.tutor.marker import Marker
from mlstep.tutor.questions import form
from mlstep.tutor.sheets import mark_sheet
from mlstep.tutor.verdicts import Mark, score, slips_made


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
            for letter, step in zip(ascii_lowercase, calculation.steps, strict=False):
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
            own = mark_sheet(marker, given, drop_unreached=False)
            sheets.append((marker, own, given))
            results += [(marker.solution.solver, mark) for mark in own.values()]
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
