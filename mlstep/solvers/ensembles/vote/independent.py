"""How often a majority of independent models is wrong."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from mlstep.engine import HALF, ONE, ZERO, Given, Num, Rule, Sheet, Slip, Step, compare, mark
from mlstep.problem import ProblemError
from mlstep.problem.types import same_length
from mlstep.solvers.ensembles.vote.keys import Problem

MOST_MODELS = 201
MOST_TO_LIST = 4

RIGHT_MODELS_FORGOTTEN = "You left out the models that are right. Each of them gives a factor 1 - ε."
PATTERN = Rule(
    "pattern[{pattern}]",
    "P({pattern})",
    "prod(epsilon_W) * prod(1 - epsilon_R)",
    "Probability of the pattern {pattern} (R right, W wrong)",
    idea="The models are independent, so multiply: ε for each that is wrong, 1 - ε for each that is right.",
    where="ε_W and ε_R are the error rates of the wrong and the right models",
    slips=[Slip("right-models-forgotten", "prod(epsilon_W)", RIGHT_MODELS_FORGOTTEN)],
)
PATTERN_COUNT = Rule("count[{pattern}]", "count({pattern})", "n * P", "Instances with pattern {pattern}", minor=True)
EXACTLY = Rule(
    "wrong[{number}]",
    "P({number} wrong)",
    "sum(P_pattern)",
    "Probability that the number of wrong models is {number}",
    idea="Add the probabilities of the patterns with this many wrong models.",
)
BINOMIAL = EXACTLY.but(
    formula="choose(M, k) * epsilon^k * (1 - epsilon)^(M - k)",
    idea="Multiply the probability of one such pattern by the number of ways to pick the wrong models.",
    where="k of the M models are wrong",
    slips=[
        Slip(
            "ways-forgotten",
            "epsilon^k * (1 - epsilon)^(M - k)",
            "That is one pattern. Multiply by C({M}, {k}), the ways to pick the wrong models.",
        ),
        Slip("right-models-forgotten", "choose(M, k) * epsilon^k", RIGHT_MODELS_FORGOTTEN),
    ],
)
SO_FAR = Rule(
    "wrong_so_far[{model}]",
    "P_{model}",
    "P_same * (1 - epsilon) + P_fewer * epsilon",
    "Probabilities of 0, 1, 2, ... wrong among the models up to {model}",
    idea="k are wrong if k were and the new model is right, or if k - 1 were and it is wrong.",
    where="P_same and P_fewer are the earlier models' chances of k and k - 1 wrong",
)
EXACTLY_COUNT = Rule("count[{number}]", "count({number})", "n * P", "Instances with {number} wrong", minor=True)
MAJORITY = Rule(
    "error",
    "error",
    "sum(P_most)",
    "Probability that the majority is wrong",
    idea="Add the probabilities of all the outcomes in which more than half of the models are wrong.",
    where="P_most runs over the outcomes with more than half wrong",
    slips=[
        Slip("bare-majority-only", "P_bare", "That is the smallest majority alone. Add the larger ones too."),
        Slip("all-must-be-wrong", "P_all", "That is the chance that all are wrong. More than half is enough."),
    ],
)
EVEN_MAJORITY = MAJORITY.but(
    formula="sum(P_most) + P_even / 2",
    idea="Add the outcomes with more than half wrong, and half of the even split, which a coin settles.",
    slips=[
        Slip("even-split-ignored", "sum(P_most)", "You left out the even split. It is lost half of the time."),
        Slip("even-split-lost", "sum(P_most) + P_even", "You counted the even split in full. Count half of it."),
    ],
)
EXPECTED = Rule(
    "expected_wrong",
    "expected wrong",
    "n * error",
    "Instances that the majority gets wrong",
    idea="Multiply the majority's error rate by the number of instances.",
)


def patterns(sheet: Sheet, errors: Sequence[Num], n: int | None) -> list[list[Step]]:
    """The probability of each pattern of right and wrong, grouped by how many are wrong."""
    groups: list[list[Step]] = [[] for _ in range(len(errors) + 1)]
    lines = []
    for letters in sorted(product("RW", repeat=len(errors)), key=lambda letters: letters.count("W")):
        at, k = sheet.at(pattern="".join(letters)), letters.count("W")
        rates = {
            f"epsilon_{x}": [e for e, letter in zip(errors, letters, strict=True) if letter == x] for x in ("R", "W")
        }
        groups[k].append(p := at.step(PATTERN.but(minor=k == 0), **rates))
        lines.append(["".join(letters), k, p, *([at.step(PATTERN_COUNT, n=n, P=p)] if n else [])])
    sheet.table(["pattern", "wrong", "probability", *[f"out of {n}"] * bool(n)], lines)
    return groups


def one_model_at_a_time(sheet: Sheet, errors: Sequence[Num]) -> list[Step]:
    p: Any = (ONE,)
    for model, e in enumerate(errors, 1):
        counts = [str(k) for k in range(model + 1)]
        rule = SO_FAR.but(minor=len(errors) > 8)
        p = sheet.step(rule, model=model, P_same=[*p, ZERO], P_fewer=[ZERO, *p], epsilon=e, axes=[counts])
    return [sheet.found(EXACTLY.but(formula=None, minor=True), entry, number=k) for k, entry in enumerate(p)]


def distribution(sheet: Sheet, errors: Sequence[Num], groups: Sequence[Sequence[Step]]) -> list[Step]:
    """The probabilities that 0, 1, 2, ... models are wrong."""
    models = len(errors)
    if len(set(errors)) == 1:
        # Only the outcomes that the majority can lose are worth working by hand.
        return [
            sheet.step(BINOMIAL.but(minor=2 * k < models), number=k, k=k, M=models, epsilon=errors[0])
            for k in range(models + 1)
        ]
    if groups:
        return [sheet.step(EXACTLY.but(minor=len(p) == 1), number=k, P_pattern=p) for k, p in enumerate(groups)]
    return one_model_at_a_time(sheet, errors)


def read_errors(problem: Problem, errors: Sequence[Num]) -> Sequence[Num]:
    models = problem.models or len(errors)
    if models > MOST_MODELS:
        at = "models" if problem.models else "errors"
        raise ProblemError(f"There are {models:,} models; the limit is {MOST_MODELS}.", "Use fewer.", at)
    if len(errors) == 1:
        return [*errors] * models
    same_length("errors", errors, "models", models)
    return errors


def majority_error(sheet: Sheet, problem: Problem, typed: Sequence[Num]) -> None:
    errors, n = read_errors(problem, typed), problem.n
    models, groups = len(errors), []
    if models == 1 and not problem.models:
        sheet.warn("One error rate is one model. For several like it add, say, 'models: 25'; 'n' counts instances.")
    if len(set(errors)) == 1:
        sheet.given("errors", Given("error of each", errors[0]))
        sheet.given("models", Given("models", models))
    sheet.question("The models make their errors independently. How often is their majority vote wrong?")
    if models <= MOST_TO_LIST:
        with sheet.section("The patterns", "Each model in turn is right (R) or wrong (W), whatever the others do."):
            groups = patterns(sheet, errors, n)
    with sheet.section("How many are wrong", "The vote depends only on how many models are wrong, not on which."):
        p = distribution(sheet, errors, groups)
        lines = [
            [k, mark(p_k, 2 * k > models), *([sheet.step(EXACTLY_COUNT, number=k, n=n, P=p_k)] if n else [])]
            for k, p_k in enumerate(p)
        ]
        sheet.table(["wrong", "probability", *[f"out of {n}"] * bool(n)], lines, legend="the majority is wrong")
    with sheet.section("The majority", "The vote fails when the wrong models outnumber the right ones."):
        most = p[models // 2 + 1 :]
        if models % 2:
            error = sheet.step(MAJORITY, P_most=most, P_bare=most[0], P_all=most[-1])
        else:
            error = sheet.step(EVEN_MAJORITY, P_most=most, P_even=p[models // 2])
        sheet.answer(error, *([sheet.step(EXPECTED, n=n, error=error)] if n else []))
        if models > 1:
            compare_with_best(sheet, error, errors)


def compare_with_best(sheet: Sheet, error: Step, errors: Sequence[Num]) -> None:
    best = min(errors)
    verdict = ("does better than", "only equals", "does worse than")[compare(error, best) + 1]
    reason = " Voting helps only models that beat chance." if best >= HALF else ""
    sheet.note(f"The vote {verdict} the best single model, whose error is {{best}}.{reason}", best=best)
