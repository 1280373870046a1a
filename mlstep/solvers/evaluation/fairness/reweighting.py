"""Weights that make the class independent of the group in the training rows."""

from collections import Counter
from collections.abc import Sequence

from mlstep.engine import Rule, Sheet, Slip, Step

GROUP_SHARE = Rule("group_share[{group}]", "P({group})", "n_a / N", "Share of group {group}", minor=True, share=True)
CLASS_SHARE = Rule("class_share[{class_}]", "P({class_})", "n_y / N", "Share of class {class_}", minor=True, share=True)
JOINT_SHARE = Rule(
    "joint_share[{group},{class_}]",
    "P({group}, {class_})",
    "n_ay / N",
    "Share that is of group {group} and class {class_}",
    minor=True,
    share=True,
)
WEIGHT = Rule(
    "weight[{group},{class_}]",
    "w({group}, {class_})",
    "P_a * P_y / P_ay",
    "Weight of the instances of group {group} and class {class_}",
    idea="Divide the share that the pair would have if group and class were independent by the share that it has.",
    where="P_a, P_y and P_ay are the shares of the group, of the class, and of both",
    slips=[
        Slip("weight-upside-down", "P_ay / (P_a * P_y)", "That is upside down. The observed share goes below the line.")
    ],
)


def reweight(sheet: Sheet, groups: Sequence[str], actual: Sequence[str]) -> list[Step]:
    pairs, total = Counter(zip(groups, actual, strict=True)), len(groups)
    with sheet.section("Re-weighting", "Training with these weights makes the true class independent of the group."):
        p_a = {a: sheet.step(GROUP_SHARE, group=a, n_a=n, N=total) for a, n in Counter(groups).items()}
        p_y = {y: sheet.step(CLASS_SHARE, class_=y, n_y=n, N=total) for y, n in Counter(actual).items()}
        lines, weights = [], []
        for a in p_a:
            for y in p_y:
                at = sheet.at(group=a, class_=y)
                joint = at.step(JOINT_SHARE, n_ay=pairs[a, y], N=total)
                weights.append(at.step(WEIGHT, P_a=p_a[a], P_y=p_y[y], P_ay=joint))
                lines.append([a, y, p_a[a], p_y[y], joint, weights[-1]])
        sheet.table(["group a", "class y", "P(a)", "P(y)", "P(a, y)", "weight"], lines)
        if len(pairs) < len(lines):
            sheet.note("A pair that never occurs has no instance to weight, so no weights can make it independent.")
    return weights
