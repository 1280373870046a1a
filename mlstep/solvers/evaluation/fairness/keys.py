from sympy import Rational

from mlstep.problem import BaseProblem, Keys, key, setting
from mlstep.problem.types import Label, Labels, Named, Probability, Whole


class Counts(Keys):
    tp: Whole = key(..., "True positives.")
    fp: Whole = key(..., "False positives.")
    fn: Whole = key(..., "False negatives.")
    tn: Whole = key(..., "True negatives.")


class GivenRates(Keys):
    positive_rate: Named[Probability] | None = key(None, "The share predicted positive.")
    tpr: Named[Probability] | None = key(None, "The true positive rate, or recall.")
    fpr: Named[Probability] | None = key(None, "The false positive rate.")
    ppv: Named[Probability] | None = key(None, "The positive predictive value, or precision.")


class Problem(BaseProblem):
    group: Labels | None = key(None, "Each instance's group.")
    actual: Labels | None = key(None, "Each instance's true class; without it there is only demographic parity.")
    predicted: Labels | None = key(None, "Each instance's predicted class; without it there is only re-weighting.")
    positive: Label | None = key(None, "The class that counts as positive.")
    counts: Named[Counts] | None = key(None, "In place of the lists: {group: {tp, fp, fn, tn}}.")
    rates: GivenRates | None = key(None, "Or {rate: {group: p, overall: p}} for tpr, fpr, ppv or positive_rate.")
    tolerance: Probability = setting(Rational(1, 100), "The largest difference between groups that is still fair.")
