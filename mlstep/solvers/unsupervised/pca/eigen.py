"""Eigenvalues and eigenvectors of a symmetric matrix: exact where a person could find them."""

from collections.abc import Sequence

import sympy

from mlstep.engine import ONE, ZERO, Num
from mlstep.engine import numbers as nums
from mlstep.engine.evaluate import evaluate
from mlstep.engine.formula import parse
from mlstep.engine.matrices import Matrix, identity, reduce_rows
from mlstep.engine.step import result_of

Vector = tuple[Num, ...]


def characteristic(matrix: Matrix) -> list[Num]:
    """The coefficients of det(λI - A), highest power first, by Faddeev and LeVerrier's recurrence."""
    coefficients, m = [ONE], identity(len(matrix))
    for k in range(1, len(matrix) + 1):
        product = result_of(parse("A @ M"), {"A": matrix, "M": m})
        coefficients.append(result_of(parse("-trace(P) / k"), {"P": product, "k": sympy.Integer(k)}))
        m = evaluate(parse("P + c * I"), {"P": product, "c": coefficients[-1], "I": identity(len(matrix))})
    return coefficients


def _exact_roots(coefficients: Sequence[Num]) -> list[Num]:
    """The roots of the linear and quadratic factors. A cubic's roots in radicals are slow and unreadable."""
    if not all(c.is_Rational for c in coefficients):
        return []
    roots = []
    for factor, _ in sympy.Poly(coefficients, sympy.Dummy()).factor_list()[1]:
        if factor.degree() == 1:
            roots.append(-factor.nth(0) / factor.nth(1))
        elif factor.degree() == 2:
            inputs = dict(zip("abc", factor.all_coeffs(), strict=True))
            roots += [result_of(parse(f"(-b {sign} sqrt(b^2 - 4 * a * c)) / (2 * a)"), inputs) for sign in "+-"]
    return roots


def eigenpairs(matrix: Matrix, coefficients: Sequence[Num]) -> list[tuple[Num, Vector]]:
    """Largest eigenvalue first. Vectors are at right angles, not yet of length 1, and start with a positive entry."""
    values, vectors = nums.mp.eigsy(nums.mp.matrix([[nums.approximate(x) for x in row] for row in matrix]))
    noise = max(abs(value) for value in values) * nums.mp.mpf(10) ** -38
    exact = _exact_roots(coefficients)
    pairs: list[tuple[Num, Vector]] = []
    for i in reversed(range(len(matrix))):
        rough = nums.from_approximation(values[i]) if abs(values[i]) > noise else ZERO
        value = next((root for root in exact if abs(nums.approximate(root) - values[i]) <= noise), rough)
        earlier = [vector for other, vector in pairs if other == value]
        vector = _null_vector(matrix, value, earlier) if value.is_Rational else None
        vector = vector or tuple(nums.from_approximation(x) if abs(x) > 1e-38 else ZERO for x in vectors.column(i))
        flip = nums.sign(next(x for x in vector if x is not ZERO)) < 0
        pairs.append((value, tuple(-x if flip else x for x in vector)))
    return pairs


def _null_vector(matrix: Matrix, value: Num, earlier: Sequence[Vector]) -> Vector | None:
    """A solution of (A - λI)v = 0 at right angles to those found for the same λ, in whole numbers if it can be."""
    n = len(matrix)
    shifted = evaluate(parse("A - x * I"), {"A": matrix, "x": value, "I": identity(n)})
    reduced, pivots, _ = reduce_rows((*shifted, *earlier), n)
    free = next((column for column in range(n) if column not in pivots), None)
    if free is None:
        return None
    vector = [ONE if column == free else ZERO for column in range(n)]
    for row, column in zip(reduced, pivots, strict=False):
        vector[column] = -row[free]
    scale = sympy.ilcm(1, *(x.q for x in vector if x.is_Rational))
    return tuple(nums.multiply(x, sympy.Integer(scale)) for x in vector)
