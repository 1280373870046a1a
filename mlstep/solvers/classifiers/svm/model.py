"""Which kind of problem it is, and its stages in order."""

from typing import Any

from mlstep.engine import ZERO, Sheet, Step
from mlstep.engine.figures import Boundary, Plot, floats
from mlstep.problem import Dataset, ProblemError, has_table, read_data, read_queries_alone
from mlstep.problem.types import same_length
from mlstep.solvers.classifiers.class_basics import OnlyClass, need_two_classes
from mlstep.solvers.classifiers.svm import dual, multiclass, regression
from mlstep.solvers.classifiers.svm.kernels import Kernel, gram_matrix
from mlstep.solvers.classifiers.svm.keys import Problem
from mlstep.solvers.classifiers.svm.machine import Machine, Task, check_rows, margins
from mlstep.solvers.shared import plots
from mlstep.solvers.shared.learner import and_predict, predict_queries
from mlstep.solvers.shared.two_classes import two_classes


def given_line(sheet: Sheet, problem: Problem, data: Dataset) -> tuple[Step, Step]:
    """w and b. Without 'b', a vector one longer than the rows has the bias first."""
    if problem.w is None:
        raise ProblemError("Regression scores a given line, and does not train one.", "Give 'w' and 'b'.", "task")
    problem.only_one("w", "alphas")
    if problem.kernel != "linear":
        raise ProblemError("With this kernel there is no w to write out.", "Give 'alphas' in its place.", "w")
    w, b = problem.w, problem.b
    if b is None:
        b, w = (w[0], w[1:]) if data.features and len(w) == len(data.features) + 1 else (ZERO, w)
        sheet.convention("b", "0" if w is problem.w else "the first entry of w")
    same_length("w", w, "features", len(data.features or w))
    return sheet.found(dual.GIVEN_WEIGHTS, w, because="given"), sheet.found(dual.GIVEN_BIAS, b, because="given")


def two_class_task(sheet: Sheet, problem: Problem, data: Dataset) -> Task:
    labels = two_classes(data, problem.positive)
    sheet.given("positive")
    sheet.convention("positive", labels[0])
    return Task(data, {i: 1 if data.y(row) == labels[0] else -1 for i, row in enumerate(data.rows)}, labels, problem.c)


def draw(sheet: Sheet, machine: Machine) -> None:
    data, gram = machine.task.data, machine.gram

    def f(x: Any, y: Any) -> Any:
        if machine.w is not None or gram is None:
            return plots.linear_boundary("", machine.b, machine.w).f(x, y)
        y = y * (len(data.features) - 1)  # on a line, the second axis is not a feature
        return floats(machine.b) + sum(
            floats(machine.alphas[i]) * machine.task.y[i] * gram.kernel.over_plane(plots.in_plane(gram.x[i]), x, y)
            for i in machine.support
        )

    def plot() -> Plot:
        lines = Boundary("boundary", f), *(Boundary("margin", f, side, dashed=True) for side in (1, -1))
        return plots.scatter("The boundary and its margin", data, *lines, square=True)

    if data.rows and plots.is_drawable(data):
        sheet.plot(plot)


def fit_two(sheet: Sheet, problem: Problem, data: Dataset) -> Machine:
    task, balance = two_class_task(sheet, problem, data), None
    trained = not (problem.w or problem.alphas)
    if problem.w:
        w, b = given_line(sheet, problem, data)
        machine = Machine(task, b, w)
    elif problem.alphas:
        same_length("alphas", problem.alphas, "rows", len(data.rows))
        gram = gram_matrix(sheet, Kernel.of(problem), data)
        machine, balance = dual.evaluate(sheet, task, gram, problem.alphas, problem.b)
    else:
        machine, balance = dual.train(sheet, task, gram_matrix(sheet, Kernel.of(problem), data))
    if not problem.w:
        sheet.answer(*([] if machine.w is None else [machine.w]), machine.b)
    if machine.exists:
        squared, margin = margins(sheet, machine)
        sheet.answer(margin)
        if data.rows:
            objective = check_rows(sheet, machine, squared, balance, trained)
            sheet.answer(*([] if task.c is None else [objective]))
        draw(sheet, machine)
    return machine


def fit(sheet: Sheet, problem: Problem, data: Dataset) -> Machine | multiclass.Committee | regression.Line | OnlyClass:
    sheet.foresee(6 * len(data.rows), "data", "Use fewer rows.")
    if problem.regresses(data):
        line = regression.Line(data, *given_line(sheet, problem, data))
        if data.rows:
            regression.tube_loss(sheet, problem, line)
        return line
    if problem.w or problem.alphas:
        return fit_two(sheet, problem, data)
    if len(classes := data.present_classes()) == 1:
        return OnlyClass(classes[0])
    if problem.kernel == "poly" and problem.coef0 < 0:
        cause = "With a negative 'coef0' the polynomial is not a kernel, and training may have no single optimum."
        raise ProblemError(cause, "Give 0 or more.", "coef0")
    if len(data.classes) == 2:
        return fit_two(sheet, problem, data)
    return multiclass.train(sheet, problem, data, gram_matrix(sheet, Kernel.of(problem), data))


def question(problem: Problem, data: Dataset) -> str:
    if problem.regresses(data):
        task = "Find the epsilon-insensitive loss of the line" if data.rows else "Take the line as given"
    elif problem.w:
        task = f"Find the margin of the given boundary{' and the slack of each row' if data.rows else ''}"
    elif problem.alphas:
        task = "Find the boundary and the margin that these multipliers give"
    else:
        task = f"Train a support vector machine with a {'hard' if problem.c is None else 'soft'} margin"
    return task + and_predict(data)


def solve(sheet: Sheet, problem: Problem) -> None:
    if has_table(problem) or not problem.w:
        data = read_data(sheet, problem)
    else:
        data = read_queries_alone(sheet, problem, classes=problem.classes or ("1", "-1"))
    regress = problem.regresses(data)
    if regress and not (data.rows or data.queries):
        raise ProblemError("There are no rows to try the line on.", "Give 'data' or 'query'.", "task")
    if not (regress or problem.w):
        need_two_classes(data.present_classes())
    sheet.question(question(problem, data))
    model = fit(sheet, problem, data)
    why = "The line gives the prediction." if regress else "The sign of f says which side of the boundary it is on."
    if isinstance(model, multiclass.Committee):
        sheet.answer(model.count)
        why = "Each machine votes by the sign of f." if model.pairwise else "The machine with the largest f wins."
    predict_queries(sheet, model, data, why, regress)
