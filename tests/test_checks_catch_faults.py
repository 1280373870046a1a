"""The common checks, proven on solvers that are broken on purpose."""

from itertools import count
from types import SimpleNamespace

import pytest
from sympy import Rational

from mlstep.engine import Rule, Slip
from mlstep.errors import ProblemError
from mlstep.problem import BaseProblem
from mlstep.problem.source import Source
from mlstep.render import prose
from mlstep.solving import Exercise, Part, run
from mlstep.tutor.marker import Marker
from tests import checks

HALF = Rule("half", "h", "x / 2", "Half", idea="Halve it.", slips=[Slip("doubled", "2 * x", "You doubled {x}.")])


def exercise(rule=HALF, x=lambda: 7, why="Because.", after=lambda sheet, step: None):
    def solve(sheet, _):
        sheet.question("Halve it.")
        with sheet.section("Halving", why):
            step = sheet.step(rule, x=x())
            sheet.answer(step)
            after(sheet, step)

    part = Part("", Source({}), SimpleNamespace(solve=solve), BaseProblem())
    return Exercise(Source({}), "nb", (part,), (), ())


def check(found):
    checks.check_everything(found, lambda _: {"half": 3.5})


def test_a_sound_solver_passes():
    check(exercise())
    assert checks.slips_with_effect(exercise(), run(exercise())) == {"doubled"}


def tamper(sheet, step):
    step.value = step.worked_value = Rational(7, 2)


def use_a_later_step(sheet, step):
    step.inputs["uses"] = sheet.found(Rule("later", "l", None, "l", minor=True), 1)


@pytest.mark.parametrize(
    ("broken", "complaint"),
    [
        (exercise(HALF.but(formula="x / 3")), "the oracle gives"),
        (exercise(HALF.but(id="other")), "no step half"),
        (exercise(HALF.but(formula="x / 3"), after=tamper), "7/3 is not"),
        (exercise(after=use_a_later_step), "uses a later step"),
        (exercise(why=""), "does not say why"),
        (exercise(HALF.but(idea="")), "no idea"),
        (exercise(after=lambda sheet, step: sheet.note(f"It is {step}.")), "Step"),
    ],
)
def test_a_broken_solver_fails(broken, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check(broken)


def test_a_repeated_id_is_refused():
    with pytest.raises(ProblemError, match="both be called half"):
        check(exercise(after=lambda sheet, _: sheet.step(HALF, x=1)))


def test_a_solver_that_differs_between_runs_fails():
    drifting = exercise(x=count(7).__next__)
    with pytest.raises(AssertionError):
        checks.check_formats(drifting, run(drifting))


def test_a_slip_that_changes_nothing_is_not_counted():
    idle = exercise(HALF.but(slips=[Slip("same", "x * 0.5", "Nothing.")]))
    assert checks.slips_with_effect(idle, run(idle)) == set()


def test_a_marker_that_misses_a_slip_fails(monkeypatch):
    monkeypatch.setattr(Marker, "_mistake", lambda *_: None)
    with pytest.raises(AssertionError, match="the slip doubled"):
        check(exercise())


def test_a_renderer_that_cuts_digits_fails(monkeypatch):
    monkeypatch.setattr(prose.Prose, "clean", lambda _, text: text.replace("3.5", "3."))
    with pytest.raises(AssertionError, match="cut"):
        check(exercise())
