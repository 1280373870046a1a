"""Worked solutions to machine-learning exam problems."""

from typing import TYPE_CHECKING, Any

from mlstep.errors import ProblemError

if TYPE_CHECKING:
    from mlstep.api import Solution, solve

__version__ = "0.1.0"
__all__ = ["ProblemError", "Solution", "solve"]


def __getattr__(name: str) -> Any:
    # SymPy takes half a second to import, which `mlstep --help` must not pay.
    if name in __all__:
        from mlstep import api

        return getattr(api, name)
    raise AttributeError(f"module 'mlstep' has no attribute {name!r}")
