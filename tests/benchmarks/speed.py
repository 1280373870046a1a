"""Time and memory, as ratios from one run. Needs Linux or macOS, and an otherwise idle machine.

Run: python -m tests.benchmarks.speed [SOLVER...]
Named solvers give a quick, rough look: only their problems, and one run of each process.
"""

import compileall
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
SKLEARN = """
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import OrdinalEncoder
rows = [["hot", "no"], ["hot", "yes"], ["hot", "no"], ["mild", "no"], ["cool", "no"], ["cool", "yes"]]
codes = OrdinalEncoder().fit(rows)
print(CategoricalNB().fit(codes.transform(rows), list("NNYYYN")).predict(codes.transform([["hot", "no"]])))
"""
LIBRARIES = "import typer, rich.console, sympy, numpy, yaml; from pydantic import BaseModel"
# Work that needs mlstep in memory is done in a child, since a child's peak memory starts from its parent's.
PREPARE = "from tests.benchmarks import speed; speed.prepare()"
CHOSEN = sys.argv[1:]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def python(*words, runs=1):
    """The quickest of some runs of a whole process."""
    costs = []
    for _ in range(1 if CHOSEN else runs):
        started = time.perf_counter()
        child = subprocess.Popen(
            [sys.executable, *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        assert child.returncode in (0, 1 if "why" in words else 0), words
        costs.append(
            Cost(time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
        )
    return min(costs)


def mlstep(*words, runs=1):
    return python("-m", "mlstep", *words, runs=runs)


def prepare():
    """Write the problems and the progress file into the current folder, with what can be measured in one process."""
    from mlstep import catalogue
    from mlstep.engine.values import flatten
    from mlstep.revision.skills import skill_topics
    from mlstep.revision.store import Store
    from mlstep.solving import run
    from mlstep.tutor.fresh import as_yaml
    from mlstep.tutor.marker import Marker
    from mlstep.tutor.questions import questions
    from tests.benchmarks.sizes import problem
    from tests.checks import typed
    from tests.helpers import exercise_of

    steps = {}
    for solver in CHOSEN or catalogue.TOPIC_OF:
        for size in (1, 10):
            Path(f"{solver}-{size}.yaml").write_text(as_yaml(problem(solver, size)), encoding="utf-8")
            found = run(exercise_of(problem(solver, size))).steps.values()
            steps[f"{solver}-{size}"] = sum(max(len(list(flatten(step.value))), 1) for step in found)
    for solver, rows in (("svm", 50), ("hclust", 60)):
        Path(f"{solver}.yaml").write_text(as_yaml(problem(solver, rows / 15)), encoding="utf-8")
    rng, skills, path = Random(0), list(skill_topics()), Store(print).path
    rows = [(time.time() - rng.random() * 365 * 86400, rng.choice(skills), rng.random() < 0.7) for _ in range(100_000)]
    with sqlite3.connect(path) as connection:
        connection.executemany("INSERT INTO answers VALUES (NULL, ?, ?, 'x', 'wrong', ?, 'slip')", sorted(rows))
    marking, whys = [], {}
    for name in catalogue.bundled(*CHOSEN):
        exercise = exercise_of(name)
        solution = run(exercise)
        marker = Marker(exercise, solution)
        for i, step in enumerate(questions(solution)[:12]):
            started = time.perf_counter()
            marker.mark(step, "0.7654" if i % 2 and step.kind == "number" else typed(step.value, 3))
            marking.append(time.perf_counter() - started)
        whys[name] = len(solution.steps)
    Path("facts.json").write_text(json.dumps({"steps": steps, "marking": marking, "bundled": whys}))


def main():
    compileall.compile_dir(ROOT / "mlstep", quiet=1)
    os.environ |= {"MLSTEP_HOME": ".", "PYTHONPATH": str(ROOT)}
    python("-c", PREPARE, *CHOSEN)
    facts = json.loads(Path("facts.json").read_text())
    nb, sklearn = mlstep("nb", runs=7), python("-c", SKLEARN, runs=5)
    each = {name: mlstep("solve", name) for name in facts["bundled"]}
    each |= {name: mlstep("solve", name, runs=3) for name in sorted(each, key=each.get)[-8:]}  # noise makes outliers
    slowest = max(each, key=each.get)
    whys = {name: mlstep("why", name, "0.76543") for name in sorted(facts["bundled"], key=facts["bundled"].get)[::-6]}
    marking = sum(facts["marking"]) / len(facts["marking"])
    rows = [
        ("`mlstep nb`", nb, "a scikit-learn script", sklearn.seconds, 0.6, 150),
        ("`mlstep nb`", nb, "importing its libraries", python("-c", LIBRARIES, runs=7).seconds, 1.25, 150),
        ("`--help`", mlstep("--help", runs=5), "a scikit-learn script", sklearn.seconds, 0.25, 150),
        (
            f"Slowest bundled problem, `{slowest}`",
            Cost(each[slowest].seconds, max(c.megabytes for c in each.values())),
            "",
            nb.seconds,
            1.5,
            200,
        ),
        ("`svm` on 50 points", mlstep("solve", "svm.yaml", runs=3), "", nb.seconds, 4, 200),
        ("`hclust` on 60 points", mlstep("solve", "hclust.yaml", runs=3), "", nb.seconds, 6, 200),
        ("Marking an answer (mean; half of the numbers wrong)", Cost(marking, 0), "", nb.seconds, 0.1, 200),
        (f"Slowest fruitless `why`, `{max(whys, key=whys.get)}`", max(whys.values()), "", nb.seconds, 4, 200),
        (
            "Exporting all bundled problems to Markdown",
            mlstep("export", *each, "-o", "all.md"),
            "solving each in its own process",
            sum(c.seconds for c in each.values()),
            0.2,
            400,
        ),
        ("`progress` with 100,000 answers", mlstep("progress", runs=3), "", nb.seconds, 1.5, 200),
        ("`explain`", mlstep("explain", "overfitting", runs=5), "", nb.seconds, 0.6, 200),
    ]
    print("| What | Against | Ratio | At most | Seconds | MB |\n|---|---|--:|--:|--:|--:|")
    met = True
    for what, cost, against, base, most, memory in rows:
        within = cost.seconds / base <= most and cost.megabytes < memory
        met &= within
        ratio = f"{cost.seconds / base:.2f}{' MISSED' * (not within)}"
        measured = f"{cost.seconds:.2f} | {round(cost.megabytes) or ''}"
        print(f"| {what} | {against or '`mlstep nb`'} | {ratio} | {most} | {measured} |")
    print("\n| Solver | Values | Time | MB | Values at 10× | Time at 10× | MB at 10× |\n|---|--:|--:|--:|--:|--:|--:|")
    for solver in dict.fromkeys(name.partition("-")[0] for name in facts["steps"]):
        (few, small), (many, large) = (
            (facts["steps"][f"{solver}-{size}"], mlstep("solve", f"{solver}-{size}.yaml")) for size in (1, 10)
        )
        # Half of a start-up is allowed for noise, and for reading a longer file.
        within = (
            large.seconds <= small.seconds * many / few + nb.seconds / 2
            and large.megabytes <= small.megabytes * many / few + 5
        )
        met &= within
        cells = [
            f"{count:,} | {cost.seconds / nb.seconds:.1f} | {cost.megabytes:.0f}"
            for count, cost in ((few, small), (many, large))
        ]
        print(f"| {solver}{' MISSED' * (not within)} | {' | '.join(cells)} |")
    return not met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(main())
