from typing import Literal

from mlstep.problem import TableProblem, key, setting
from mlstep.problem.types import Count, Many, Matrix, NonNegative, Variance


class Problem(TableProblem):
    components: Count | None = setting(None, "How many components the projection keeps; all by default.")
    variance: Variance = setting("sample", "Whether the covariance divides by n - 1 or by n.")
    scale: Literal["none", "zscore"] = setting("none", "z-scores make it the correlation matrix.")
    covariance_matrix: Matrix | None = key(None, "In place of data: the covariance matrix.")
    singular_values: Many[NonNegative] | None = key(None, "In place of data: singular values of the centred data.")
