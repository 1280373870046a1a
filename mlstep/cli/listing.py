"""`mlstep list`."""

import re
from typing import Annotated

import typer
from rich.text import Text

from mlstep import catalogue
from mlstep.cli.console import say, screen, show
from mlstep.errors import ProblemError, suggest
from mlstep.render.prose import Prose


def command(
    topic: Annotated[
        str | None, typer.Argument(help="A topic or a solver; its problems' titles are shown too.")
    ] = None,
) -> None:
    """Show the solvers and the bundled problems. A bundled name works wherever a file does."""
    solvers = catalogue.solvers_in(topic) if topic else list(catalogue.TOPIC_OF)
    if not solvers:
        raise ProblemError(
            f"There is no topic or solver '{topic}'.", suggest(str(topic), [*catalogue.TOPICS, *catalogue.TOPIC_OF])
        )
    prose, lines = Prose(*screen()), []
    for name in dict.fromkeys(catalogue.TOPIC_OF[solver] for solver in solvers):
        lines += [Text(name, "bold cyan")]
        for solver in (solver for solver in solvers if catalogue.TOPIC_OF[solver] == name):
            lines += prose.wrap(catalogue.SUMMARY[solver], "bold", f"  {solver:<12} ", " " * 15)
            problems = catalogue.bundled(solver)
            for problem, path in problems.items() if topic else ():
                title = re.search(r"(?m)^title: *\"?(.*?)\"?$", path.read_text(encoding="utf-8"))
                lines += prose.wrap(title[1] if title else "", "", f"    {problem:<29} ", " " * 34)
            lines += [] if topic else prose.wrap(" ".join(problems), "dim", " " * 15)
        lines += [Text()]
    show(lines)
    first = next(iter(catalogue.bundled(*solvers)))
    say(f"Try: mlstep solve {first}, or mlstep quiz {first}")
