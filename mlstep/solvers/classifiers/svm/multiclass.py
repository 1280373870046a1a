"""More than two classes: a machine for each class against the rest, or for each pair."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from mlstep.engine import UNDEFINED, Rule, Sheet, Step, compare, mark
from mlstep.errors import listing
from mlstep.problem import Dataset, Row
from mlstep.solvers.classifiers.svm import dual
from mlstep.solvers.classifiers.svm.kernels import Gram
from mlstep.solvers.classifiers.svm.keys import Problem
from mlstep.solvers.classifiers.svm.machine import SCORE, Machine, Task, check_rows, margins
from mlstep.solvers.shared.learner import PREDICTION

MACHINES = Rule("machines", "machines", "n_classes", "Number of machines", idea="One-vs-all has one for each class.")
PAIRS = MACHINES.but(formula="n_classes * (n_classes - 1) / 2", idea="One-vs-one has one for each pair of classes.")
SUPPORTS = Rule("support_count", "support vectors", None, "Number of support vectors", minor=True)
_TRAIN = "Train it as for two classes, with y = +1 for the class named first."
WEIGHTS = Rule("w[{machine}]", "w({machine})", None, "Weight vector of the machine for {machine}", idea=_TRAIN)
BIAS = Rule("b[{machine}]", "b({machine})", None, "Bias of the machine for {machine}", idea=_TRAIN)
MACHINE_SCORE = Rule(
    "f[{query},{machine}]", "f({machine})", None, "Score of {query} by the machine for {machine}", idea=_TRAIN
)
VOTES = Rule(
    "vote[{query},{class_}]",
    "votes({class_})",
    None,
    "Votes for {class_} on {query}",
    idea="A machine votes for its first class if f is 0 or more, and else for its second.",
)


@dataclass(frozen=True)
class Committee:
    machines: Mapping[str, Machine]
    classes: list[str]
    pairwise: bool
    count: Step

    def predict(self, sheet: Sheet, query: Row) -> Step:
        sheet, scores = sheet.at(query=query.name), {}
        for name, machine in self.machines.items():
            if machine.w is not None and machine.exists:
                rule, x = SCORE.named_like(MACHINE_SCORE), machine.task.data.vector(query)
                scores[name] = sheet.step(rule, machine=name, w=machine.w, x=x, b=machine.b)
            else:
                with sheet.nested(f"machine[{name}]", f"Scoring by the machine for {name}") as inner:
                    f = machine.score(inner, query)
                scores[name] = sheet.found(MACHINE_SCORE, f, machine=name)
        if any(f.value is UNDEFINED for f in scores.values()):
            return sheet.found(PREDICTION, UNDEFINED, uses=scores.values(), because="a machine has no hard margin")
        if not self.pairwise:
            prediction = sheet.choose(PREDICTION, "max", scores)
            lines = [[name, mark(f, name == prediction.value)] for name, f in scores.items()]
            sheet.table(["machine", "f"], lines, legend="the largest", decimals=True)
            return prediction
        winners = {name: self.machines[name].task.labels[compare(f, 0) < 0] for name, f in scores.items()}
        sheet.table(["machine", "f", "votes for"], [[name, f, winners[name]] for name, f in scores.items()])
        cast = list(winners.values())
        votes = {c: sheet.found(VOTES, cast.count(c), class_=c, uses=scores.values()) for c in self.classes}
        return sheet.choose(PREDICTION, "max", votes)


def _tasks(problem: Problem, data: Dataset) -> dict[str, Task]:
    labels, classes = list(map(data.y, data.rows)), data.present_classes()
    if problem.multiclass == "one-vs-all":
        return {
            c: Task(data, {i: 1 if y == c else -1 for i, y in enumerate(labels)}, (c, "the rest"), problem.c)
            for c in classes
        }
    return {
        f"{a},{b}": Task(data, {i: 1 if y == a else -1 for i, y in enumerate(labels) if y in (a, b)}, (a, b), problem.c)
        for a, b in combinations(classes, 2)
    }


def train(sheet: Sheet, problem: Problem, data: Dataset, gram: Gram) -> Committee:
    classes, pairwise, linear = data.present_classes(), problem.multiclass == "one-vs-one", gram.kernel.is_linear
    sheet.foresee(len(classes) * (6 * len(data.rows) + 20 * len(classes)), "data", "Use fewer rows or classes.")
    with sheet.section("Machines", "One machine tells only two sides apart, so several are trained."):
        count, machines = sheet.step(PAIRS if pairwise else MACHINES, n_classes=len(classes)), {}
        lines: list[list[Any]] = []
        for name, task in _tasks(problem, data).items():
            with sheet.nested(f"machine[{name}]", f"{task.labels[0]} against {task.labels[1]}") as inner:
                machine, balance = dual.train(inner, task, gram)
                if machine.exists:
                    squared, margin = margins(inner, machine)
                    check_rows(inner, machine, squared, balance, trained=True)
                    supports = inner.found(SUPPORTS, len(machine.support), uses=machine.terms["alpha"])
            if machine.exists:
                if linear:  # nested work is not asked, and a quiz needs these before it can ask for a score
                    at = sheet.at(machine=name)
                    machine = replace(machine, w=at.found(WEIGHTS, machine.w), b=at.found(BIAS, machine.b))
                lines.append([*task.labels, supports, *[machine.w] * linear, machine.b, margin])
            machines[name] = machine
        if lines:
            sheet.table(["y = +1", "y = -1", "SVs", *["w"] * linear, "b", "full margin"], lines)
        if failed := [" against ".join(machine.task.labels) for machine in machines.values() if not machine.exists]:
            sheet.note(f"No hard margin exists for {listing(failed)}. Give 'c', or try another kernel.")
    return Committee(machines, classes, pairwise, count)
