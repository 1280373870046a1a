"""From priors and likelihoods to a decision for each observation, and what those decisions cost."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mlstep.engine import UNDEFINED, ZERO, Given, Rule, Sheet, Slip, Step, compare
from mlstep.solvers.basics.bayes.givens import Givens, Problem, read_givens

NO_PRIOR = "You left out the prior. Multiply each likelihood by its class's prior first."
JOINT = Rule(
    "joint[{x},{class_}]",
    "P({x}, {class_})",
    "prior * likelihood",
    "Joint probability of {x} and {class_}",
    idea="The class must occur, and then the observation within that class.",
    slips=[Slip("prior-left-out", "likelihood", NO_PRIOR)],
)
EVIDENCE = Rule(
    "evidence[{x}]",
    "P({x})",
    "sum(joint)",
    "Overall probability of {x}",
    idea="The observation can come from any class, so add its joint probabilities.",
    slips=[Slip("prior-left-out", "sum(likelihoods)", NO_PRIOR)],
)
POSTERIOR = Rule(
    "posterior[{x},{class_}]",
    "P({class_} | {x})",
    "joint / evidence",
    "Posterior of {class_} given {x}",
    idea="Of all the ways that the observation comes about, take this class's share.",
    slips=[
        Slip("likelihood-for-posterior", "likelihood", "That is P({x} | {class_}). Bayes' rule must turn it round."),
        Slip("prior-left-out", "likelihood / sum(likelihoods)", NO_PRIOR),
        Slip("joint-for-posterior", "joint", "That is the joint probability. Divide it by P({x})."),
    ],
)
EXPECTED_COST = Rule(
    "expected_cost[{x},{decision}]",
    "cost({decision} | {x})",
    "sum(cost * posterior)",
    "Expected cost of deciding {decision} given {x}",
    idea="Weight what this decision costs under each true class by that class's posterior.",
)
MOST_PROBABLE = Rule(
    "decision[{x}]",
    "decision({x})",
    None,
    "Best decision given {x}",
    idea="All errors cost the same, so take the class with the largest posterior.",
)
CHEAPEST = MOST_PROBABLE.but(idea="Take the decision with the smallest expected cost.")
COSTS_IGNORED = Slip("costs-ignored", None, "You took the most probable class. Take the smallest expected cost.")
UNWEIGHTED = "You added posteriors, as if each observation were certain. Use the joint probabilities."
RISK = Rule(
    "risk",
    "risk",
    "sum(cost * joint)",
    "Bayes risk",
    idea="For each observation and true class, weight the cost of the decision by their joint probability.",
    slips=[Slip("posterior-for-joint", "sum(cost * posterior)", UNWEIGHTED)],
)
CHANCE_OF_ERROR = RISK.but(
    formula="sum(joint_wrong)",
    idea="For each observation, add the joint probabilities of the classes that were not chosen.",
    where="the sum is over the cases where the decision is wrong",
    slips=[Slip("posterior-for-joint", "sum(posterior)", UNWEIGHTED)],
)
RULE_RISK = Rule("rule_risk", "risk(rule)", None, "Risk of the given rule")
EXCESS = Rule(
    "excess_risk",
    "excess",
    "risk_rule - risk_Bayes",
    "How far the rule's risk exceeds the Bayes risk",
    idea="Take the Bayes risk from the rule's.",
)
MOST_TABLED = 12


@dataclass(frozen=True)
class Outcome:
    """What follows from one observation."""

    joints: Mapping[str, Step]
    posteriors: Mapping[str, Step]
    decision: Step


def observe(sheet: Sheet, givens: Givens, x: str, has_costs: bool) -> Outcome:
    sheet, likelihoods = sheet.at(x=x), givens.likelihoods[x]
    joints = {c: sheet.step(JOINT, class_=c, prior=p, likelihood=likelihoods[c]) for c, p in givens.priors.items()}
    every = list(likelihoods.values())
    evidence = sheet.step(EVIDENCE, joint=joints.values(), likelihoods=every)
    posteriors = {
        c: sheet.step(POSTERIOR, class_=c, joint=joint, evidence=evidence, likelihood=likelihoods[c], likelihoods=every)
        for c, joint in joints.items()
    }
    if compare(evidence, ZERO) == 0:
        sheet.note(f"{x} never happens, so its posteriors are 0/0 and undefined. It adds nothing to the risk.")
        return Outcome(joints, posteriors, sheet.found(MOST_PROBABLE, UNDEFINED, uses=evidence))
    if not has_costs:
        return Outcome(joints, posteriors, sheet.choose(MOST_PROBABLE, "max", posteriors))
    expected = {
        decision: sheet.step(EXPECTED_COST, decision=decision, cost=costs.values(), posterior=posteriors.values())
        for decision, costs in givens.costs.items()
    }
    if givens.costs.keys() >= posteriors.keys() and sheet.slipped(COSTS_IGNORED):
        return Outcome(joints, posteriors, sheet.choose(MOST_PROBABLE, "max", posteriors))
    return Outcome(joints, posteriors, sheet.choose(CHEAPEST, "min", expected))


def risk(
    sheet: Sheet, rule: Rule, givens: Givens, outcomes: Mapping[str, Outcome], decisions: Mapping[str, str], uses: Any
) -> Step:
    """The expected cost of making these decisions. Cases that cost nothing are left out of the sum."""
    cases = [(x, c, cost) for x, d in decisions.items() for c, cost in givens.costs[d].items() if cost != 0]
    joints = [outcomes[x].joints[c] for x, c, _ in cases]
    posteriors = [outcomes[x].posteriors[c] for x, c, _ in cases]
    costs = [cost for _, _, cost in cases]
    if 0 < len(cases) <= MOST_TABLED:
        lines = [[x, decisions[x], c, cost, joint] for (x, c, cost), joint in zip(cases, joints, strict=True)]
        sheet.table(["observation", "decision", "true class", "cost", "joint"], lines, worked=True)
    return sheet.step(rule, cost=costs, joint=joints, joint_wrong=joints, posterior=posteriors, uses=uses)


def solve(sheet: Sheet, problem: Problem) -> None:
    givens, has_costs = read_givens(sheet, problem), problem.costs is not None
    observed, outcomes = givens.observed, {}
    about = f"after observing {observed}" if observed else "for each observation"
    rule = " Then score the given rule." * bool(givens.rule)
    sheet.question(f"Find the posteriors and the best decision {about}, and the Bayes risk.{rule}")
    sheet.given("observed", *([Given("observed", observed)] if observed and problem.question else []))
    for x in sorted(givens.likelihoods, key=lambda x: x != observed):
        why = "Bayes' rule weighs each class's likelihood by how common the class is."
        with sheet.section(f"Observing {x}", why, repeated=True):
            outcomes[x] = observe(sheet, givens, x, has_costs)
    if observed:
        sheet.answer(*outcomes[observed].posteriors.values())
    sheet.answer(*(outcome.decision for x, outcome in outcomes.items() if observed in (x, None)))
    formula = RISK if has_costs else CHANCE_OF_ERROR
    best = {x: outcome.decision for x, outcome in outcomes.items() if outcome.decision.value is not UNDEFINED}
    with sheet.section("The Bayes risk", "This is the expected cost of the best decisions, over all observations."):
        least = risk(sheet, formula, givens, outcomes, {x: step.value for x, step in best.items()}, best.values())
        sheet.answer(least)
    if givens.rule:
        with sheet.section("The given rule", "Any rule is scored in the same way, and none can beat the Bayes risk."):
            scored = risk(sheet, formula.named_like(RULE_RISK), givens, outcomes, givens.rule, ())
            sheet.step(EXCESS, risk_rule=scored, risk_Bayes=least)
            sheet.answer(scored)
