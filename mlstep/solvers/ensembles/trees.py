"""What an ensemble shows of a tree whose working is folded away."""

from mlstep.engine import Rule, Sheet, Step, mark
from mlstep.problem import Dataset
from mlstep.solvers.classifiers.tree import DecisionTree

_MOST_SCORES_SHOWN = 6

FEATURE = Rule(
    "split[{tree}]",
    "split({tree})",
    None,
    "Feature that tree {tree} splits on first",
    idea="Score each feature that the tree may use, on the rows that it is given, and take the best.",
)
THRESHOLD = Rule(
    "threshold[{tree}]",
    "threshold({tree})",
    None,
    "Threshold of the first split of tree {tree}",
    idea="Try each midpoint between neighbouring values in the tree's rows, and take the best.",
)


def show_scores(sheet: Sheet, split: Step) -> None:
    """What the root's features were compared by."""
    measure = next(iter(split.candidates.values())).rule.name.replace("_", " ")
    lines = [[feature, mark(score, feature == split.value)] for feature, score in split.candidates.items()]
    sheet.table(["feature", f"{measure} at the root"], lines, legend="the best", decimals=True)


def first_split(sheet: Sheet, tree: DecisionTree, number: int) -> None:
    """Bring the root's split out of the nested work, so that it is shown and asked."""
    split, at = tree.root.split, sheet.at(tree=number)
    if split:
        score = "least squared error" if tree.regresses else "best score"
        several = len(split.candidates) > 1
        if 1 < len(split.candidates) <= _MOST_SCORES_SHOWN:
            show_scores(sheet, split)
        at.found(FEATURE.but(minor=not several), split, because=score + "; a tie" * bool(split.tied))
        if split.value in tree.data.numeric:
            cut = next(iter(tree.root.children)).against
            at.found(THRESHOLD, cut, uses=split, because=f"the midpoint of {split.value} with the {score}")


def steps_of_a_tree(data: Dataset, depth: int | None) -> int:
    """Roughly how many steps a tree takes. Lower levels hold fewer rows, as branches turn pure."""
    cuts = sum(len({row.cells.get(f) for row in data.rows}) if f in data.numeric else 2 for f in data.features)
    return 7 * cuts * min(depth or 2, 2) + 10
