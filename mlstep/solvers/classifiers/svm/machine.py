"""A machine for two classes: its score f, its margin, and where each row stands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mlstep.engine import UNDEFINED, Rule, Sheet, Slip, Step, compare, mark
from mlstep.errors import counted, listing
from mlstep.problem import Dataset, Row
from mlstep.solvers.classifiers.svm.kernels import MOST_SHOWN, Gram
from mlstep.solvers.shared.learner import PREDICTION

SCORE = Rule(
    "f[{query}]",
    "f({query})",
    "w @ x + b",
    "Score f of {query}",
    idea="Take the dot product of the weights and the point, and add the bias.",
    slips=[Slip("bias-left-out", "w @ x", "You left out the bias. Add {b}.")],
)
KERNEL_SCORE = SCORE.but(
    formula="sum(alpha * y * K) + b",
    idea="Each support vector adds its multiplier times its y times its kernel with the point; then add the bias.",
    slips=[
        Slip("bias-left-out", "sum(alpha * y * K)", "You left out the bias. Add {b}."),
        Slip("labels-left-out", "sum(alpha * K) + b", "You left out y. A negative row's term is taken off."),
    ],
)
OUTPUT = Rule("output[{row}]", "f({row})", None, "Score f of training row {row}")
SIDE = PREDICTION.but(idea="A score of 0 or more is the positive class.")
SQUARED_NORM = Rule(
    "squared_norm", "‖w‖^2", "sum(w^2)", "Squared length of w", idea="Square the weights and add; leave out the bias."
)
SIGNED = Rule("signed", "v", "alpha * y", "Signed multipliers", minor=True)
KERNEL_SUMS = Rule("kernel_sums", "g", "K @ v", "Scores of the support vectors without b", minor=True)
KERNEL_SQUARED_NORM = SQUARED_NORM.but(
    formula="sum(alpha * y * g)",
    idea="With a kernel, w is never written out. Add α·y·α·y·K over every pair of support vectors.",
    where="g is a support vector's Σ α·y·K, its score without b",
)
NORM = Rule("norm", "‖w‖", "sqrt(norm2_w)", "Length of w", idea="Take the root of the squared length.")
HALF_MARGIN = Rule(
    "half_margin",
    "half margin",
    "1 / norm_w",
    "Distance from the boundary to the margin's edge",
    idea="The score rises by the length of w for each unit of distance, and is 1 at the edge.",
    slips=[Slip("half-against-full", "2 / norm_w", "That is the full width. From the boundary it is half of that.")],
)
MARGIN = Rule(
    "margin",
    "full margin",
    "2 / norm_w",
    "Full width of the margin",
    idea="The margin runs from f = -1 to f = +1.",
    slips=[
        Slip("half-against-full", "1 / norm_w", "That is one side only. The full width is twice that."),
        Slip("root-left-out", "2 / norm_w^2", "You divided by the squared length of w. Divide by its length."),
    ],
)
AGREEMENT = Rule("yf[{row}]", "y·f({row})", "y * f", "Functional margin of row {row}", minor=True)
SLACK = Rule(
    "slack[{row}]",
    "ξ({row})",
    "max(0, 1 - y * f)",
    "Slack of row {row}",
    idea="Slack is how far y·f falls short of 1.",
    slips=[
        Slip("labels-left-out", "max(0, 1 - f)", "You left out y. Multiply f by the row's y, here {y}."),
        Slip("negative-slack", "1 - y * f", "Slack is never negative. Beyond the margin it is 0."),
    ],
)
POSITION = Rule("position[{row}]", "position({row})", None, "Where row {row} lies", minor=True)
TOTAL_SLACK = Rule("total_slack", "Σξ", "sum(xi)", "Total slack", minor=True)
HARD_OBJECTIVE = Rule(
    "objective", "objective", "norm2_w / 2", "Objective", idea="A hard margin minimises half the squared length of w."
)
OBJECTIVE = HARD_OBJECTIVE.but(
    formula="norm2_w / 2 + c * sum(xi)",
    idea="Add half the squared length of w and c times the total slack.",
    slips=[Slip("half-left-out", "norm2_w + c * sum(xi)", "You took the whole squared length of w. Take half.")],
)
DUAL = Rule("dual", "dual", "sum(alpha) - norm2_w / 2", "Dual objective", minor=True)
OPTIMAL = Rule("optimal", "optimal", None, "Whether the multipliers are optimal", minor=True)


@dataclass(frozen=True)
class Task:
    """Rows to be told apart. `y` holds +1 or -1 for each, by its place in the data."""

    data: Dataset
    y: Mapping[int, int]
    labels: tuple[str, str]  # positive, negative
    c: Any

    def name(self, i: int) -> str:
        return self.data.rows[i].name

    def sheet_for(self, sheet: Sheet, i: int) -> Sheet:
        return self.data.sheet_for(sheet, self.data.rows[i]).at(row=self.name(i))


@dataclass(frozen=True)
class Machine:
    """It scores by `w` if it has one, else by its support vectors. Where no hard margin exists, `b` is undefined."""

    task: Task
    b: Step
    w: Step | None = None
    gram: Gram | None = None
    alphas: Mapping[int, Step] = field(default_factory=dict)
    support: Sequence[int] = ()

    @property
    def exists(self) -> bool:
        return self.b.value is not UNDEFINED

    @property
    def terms(self) -> dict[str, list[Any]]:
        return {"alpha": [self.alphas[i] for i in self.support], "y": [self.task.y[i] for i in self.support]}

    def score(self, sheet: Sheet, query: Row) -> Step:
        sheet, x = sheet.at(query=query.name), self.task.data.vector(query)
        if not self.exists:
            return sheet.found(SCORE.but(formula=None, slips=(), minor=True), UNDEFINED, uses=self.b)
        if self.w is not None or self.gram is None:
            return sheet.step(SCORE, w=self.w, x=x, b=self.b)
        kernel, many = self.gram.kernel, len(self.support) > MOST_SHOWN
        rule, names = kernel.rule.but(minor=many), list(map(self.task.name, self.support))
        values = [
            sheet.step(rule, row=name, x=x, z=self.gram.x[i], **kernel.constants)
            for i, name in zip(self.support, names, strict=True)
        ]
        if values and not many:
            sheet.table(["support vector", "α", "y", "K"], zip(names, *self.terms.values(), values, strict=True))
        return sheet.step(KERNEL_SCORE, K=values, b=self.b, **self.terms)

    def predict(self, sheet: Sheet, query: Row) -> Step:
        f, sheet = self.score(sheet, query), sheet.at(query=query.name)
        if f.value is UNDEFINED:
            return sheet.found(SIDE, UNDEFINED, uses=f, because="there is no boundary")
        side = compare(f, 0)
        because = ("f = 0: the boundary counts as positive", "f > 0", "f < 0")[side]
        return sheet.found(SIDE, self.task.labels[side < 0], uses=f, because=because)

    def output(self, sheet: Sheet, i: int) -> Step:
        """The score of a training row."""
        if self.w is not None or self.gram is None:
            x = self.task.data.vector(self.task.data.rows[i])
            return sheet.step(SCORE.named_like(OUTPUT), w=self.w, x=x, b=self.b)
        column = [self.gram.step(j, i) for j in self.support]
        return sheet.step(KERNEL_SCORE.named_like(OUTPUT), K=column, b=self.b, **self.terms)


def margins(sheet: Sheet, machine: Machine) -> tuple[Step, Step]:
    """The squared length of w, and the full margin."""
    with sheet.section("Margin", "The margin lies between f = -1 and f = +1, so a shorter w makes it wider."):
        if machine.w is not None or machine.gram is None:
            squared = sheet.step(SQUARED_NORM, w=machine.w)
        else:
            block = [[machine.gram.step(i, j) for j in machine.support] for i in machine.support]
            sums = sheet.step(KERNEL_SUMS, K=block, v=sheet.step(SIGNED, **machine.terms))
            squared = sheet.step(KERNEL_SQUARED_NORM, g=sums, **machine.terms)
        length = sheet.step(NORM, norm2_w=squared)
        sheet.step(HALF_MARGIN, norm_w=length)
        margin = sheet.step(MARGIN, norm_w=length)
        if squared.value == 0:
            sheet.note("w is 0, so every point has the same score: there is no boundary, and no margin to measure.")
    return squared, margin


def _position(agreement: Step) -> str:
    if (edge := compare(agreement, 1)) >= 0:
        return "outside the margin" if edge else "on the margin"
    return ("on the boundary", "inside the margin", "misclassified")[compare(agreement, 0)]


def _breaks_conditions(alpha: Step, agreement: Step, c: Any) -> bool:
    edge = compare(agreement, 1)
    room = 1 if c is None else compare(c, alpha)
    return room < 0 or (edge < 0 < room) or (edge > 0 and compare(alpha, 0) > 0)


def check_rows(sheet: Sheet, machine: Machine, squared: Step, balance: Step | None, trained: bool) -> Step:
    """Each row's slack, the conditions on the multipliers if there are any, and the objective."""
    task, alphas = machine.task, machine.alphas
    rule = SLACK.but(minor=trained and task.c is None)
    with sheet.section("Each row", "y·f is 1 on the margin's edge, 0 on the boundary, and negative beyond it."):
        lines, slacks, agreements = [], [], {}
        for i, y in task.y.items():
            at = task.sheet_for(sheet, i)
            f = machine.output(at, i)
            agreements[i] = yf = at.step(AGREEMENT, y=y, f=f)
            slacks.append(at.step(rule, y=y, f=f))
            position = at.found(POSITION, _position(yf), uses=yf)
            multiplier = [alphas[i]] if alphas else []
            lines.append([mark(task.name(i), i in machine.support), y, *multiplier, f, yf, slacks[-1], position])
        header = ["row", "y", *["α"] * bool(alphas), "f", "y·f", "slack", "position"]
        sheet.table(header, lines, legend="a support vector")
        if balance is not None:
            broken = [task.name(i) for i, alpha in alphas.items() if _breaks_conditions(alpha, agreements[i], task.c)]
            _state_conditions(sheet, task, broken, balance, list(agreements.values()), trained)
        elif task.c is None and (short := [task.name(i) for i, yf in agreements.items() if compare(yf, 1) < 0]):
            sheet.note(f"This is no hard margin, as y·f < 1 in {listing(short)}. Give 'c' to put a price on slack.")
        sheet.step(TOTAL_SLACK, xi=slacks)
        objective = sheet.step(
            HARD_OBJECTIVE if task.c is None else OBJECTIVE, norm2_w=squared, xi=slacks, c=task.c or 0
        )
        if alphas:
            dual = sheet.step(DUAL, alpha=machine.terms["alpha"], norm2_w=squared)
            sheet.note("The dual, Σα - ‖w‖^2/2, is {dual}. At the optimum it equals the objective.", dual=dual)
    return objective


def _state_conditions(
    sheet: Sheet, task: Task, broken: Sequence[str], balance: Step, agreements: Sequence[Step], trained: bool
) -> None:
    conditions = "y·f = 1 where α > 0" if task.c is None else "y·f = 1 where 0 < α < c, and y·f ≤ 1 where α = c"
    faults = [f"{counted(len(broken), 'row')} ({listing(broken)})"] * bool(broken) + ["Σ α·y"] * bool(balance.value)
    if not faults:
        verdict = "They all hold, so these multipliers are optimal."
    elif trained:
        verdict = "They hold but for rounding."
    else:
        verdict = f"They fail for {listing(faults)}: the multipliers are rounded, or not optimal."
    sheet.found(OPTIMAL, "no" if faults and not trained else "yes", uses=(balance, *agreements))
    sheet.note(f"The optimality (KKT) conditions are Σ α·y = 0, y·f ≥ 1 where α = 0, {conditions}. {verdict}")
