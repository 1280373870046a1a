from typing import Any

from mlstep.problem import BaseProblem, key, setting
from mlstep.problem.types import Label, LogBase, Names, Vector


class Problem(BaseProblem):
    actual: Any = key(None, "The true numbers; with probabilities, the true classes or one-hot rows.")
    predicted: Vector | None = key(None, "The predicted numbers.")
    probabilities: Any = key(
        None, "For each instance, the probability of the positive class, or a row for all classes."
    )
    classes: Names | None = key(None, "The classes, in the order of a row of probabilities.")
    positive: Label | None = key(None, "The class that a single probability is of.")
    log_base: LogBase = setting("e", "The base of the logarithm in cross-entropy.")
