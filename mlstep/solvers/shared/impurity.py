"""The one home of entropy, Gini and what a split gains. `naming` gives a step its id, symbol and title."""

from collections.abc import Iterable
from typing import Any

from mlstep.engine import Rule, Sheet, Slip, Step, value_of
from mlstep.engine.numbers import add

WRONG_BASE = "You took logarithms to another base. See 'log_base' in the conventions; log2(x) is ln(x) / ln(2)."
SIGN_LOST = "You lost the minus sign. Logarithms of shares are negative, and entropy never is."

IMPURITY: dict[str, dict[str, Any]] = {
    "entropy": {
        "formula": "-sum(p * log(p))",
        "idea": "Entropy measures how mixed the classes are: 0 for one class alone, largest for equal shares.",
        "slips": [
            Slip("ln-for-log2", "-sum(p * other_log(p))", WRONG_BASE),
            Slip("sign-lost", "sum(p * log(p))", SIGN_LOST),
        ],
    },
    "gini": {
        "formula": "1 - sum(p^2)",
        "idea": "Gini is the chance that two rows drawn at random are of different classes.",
        "slips": [Slip("purity-for-impurity", "sum(p^2)", "That is the sum of the squared shares. Take it from 1.")],
    },
    "error": {
        "formula": "1 - max(p)",
        "idea": "The error is the share of the rows outside the largest class.",
        "slips": [Slip("purity-for-impurity", "max(p)", "That is the share of the largest class. Take it from 1.")],
    },
}
MEAN_INFO: dict[str, Any] = {
    "formula": "sum(n_branch / n * H)",
    "idea": "Average the branches' impurities, weighting each by its share of the rows.",
    "slips": [Slip("unweighted-mean", "mean(H)", "You gave the branches equal weight. Weight each by its rows.")],
}
GAIN: dict[str, Any] = {
    "formula": "before - after",
    "idea": "The gain is how far the split lowers the impurity.",
    "slips": [
        Slip("mean-information-for-gain", "after", "That is what remains after the split. Take it from {before}."),
        Slip(
            "sign-lost", "after - before", "You lost the sign: entropies are positive, and gain is before minus after."
        ),
    ],
}
GAIN_RATIO: dict[str, Any] = {
    "formula": "gain / split_info",
    "idea": "Dividing by the split information penalises a feature for having many values.",
    "slips": [Slip("gain-for-ratio", "gain", "That is the plain gain. Divide it by the split information.")],
}
SPLIT_INFO_IDEA = "Split information is the entropy of the branch sizes, whatever their classes."


def with_log(rule: Rule, base: str) -> Rule:
    """The rule with `log` to the base of the `log_base` key, and `other_log` to the base taken by mistake."""
    return rule.using(log={"2": "log2", "e": "ln", "10": "log10"}[base], other_log="log2" if base == "e" else "ln")


def impurity_of_shares(
    sheet: Sheet, naming: Rule, measure: str, shares: Iterable[Any], /, base: str = "2", **at: Any
) -> Step:
    """`measure` is `entropy`, `gini` or `error`. A share of 0 adds nothing, and is left out to avoid a log(0)."""
    return sheet.step(_rule(naming, measure, base), p=[p for p in shares if value_of(p) != 0], **at)


def impurity_of_counts(
    sheet: Sheet, naming: Rule, measure: str, counts: Iterable[Any], /, base: str = "2", **at: Any
) -> Step:
    """The same from counts, which stay visible as 9/14. Empty classes add nothing and are left out."""
    counts = list(counts)
    present = [count for count in counts if value_of(count) != 0] or counts
    return sheet.step(_rule(naming, measure, base).using(p="(n_c / n)"), n_c=present, n=add(*value_of(present)), **at)


def _rule(naming: Rule, measure: str, base: str) -> Rule:
    return with_log(naming.but(**{**IMPURITY[measure], "idea": naming.idea or IMPURITY[measure]["idea"]}), base)
