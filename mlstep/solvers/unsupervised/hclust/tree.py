"""What merging and splitting share: clusters, heights, and the finished tree."""

from collections.abc import Sequence
from dataclasses import dataclass

from mlstep.engine import Rule, Step
from mlstep.engine.figures import Dendrogram

Cluster = tuple[str, ...]  # row names, in row order

# Up to this many rows, every merge or split belongs in an exam answer.
MOST_BY_HAND = 8
_LONGEST_LABEL = 20
_MOST_LEAVES, _LEAVES_AT_THE_TOP = 30, 16

HEIGHT = Rule(
    "height[{merge}]",
    "height({merge})",
    None,
    "Height of merge {merge}",
    idea="The height is the matrix entry of the two clusters that are joined.",
)


@dataclass(frozen=True)
class Fork:
    """A merge or a split."""

    whole: Cluster
    parts: tuple[Cluster, Cluster]  # by first row
    height: Step


def label(cluster: Cluster) -> str:
    text = "+".join(cluster[:_LONGEST_LABEL])
    return text if len(text) <= _LONGEST_LABEL or len(cluster) < 3 else f"{cluster[0]}+{len(cluster) - 1} more"


def cut(forks: Sequence[Fork], k: int) -> list[Cluster]:
    """The k clusters at the top of the tree. `forks` go from the root down."""
    clusters = [forks[0].whole]
    for fork in forks[: k - 1]:
        clusters.remove(fork.whole)
        clusters += fork.parts
    position = {name: i for i, name in enumerate(forks[0].whole)}
    return sorted(clusters, key=lambda cluster: position[cluster[0]])


def dendrogram(forks: Sequence[Fork], similar: bool) -> Dendrogram:
    """The tree, or its top if it is large. `forks` go from the root down."""
    whole = len(forks) < _MOST_LEAVES
    drawn = {fork.whole: fork for fork in (forks if whole else forks[: _LEAVES_AT_THE_TOP - 1])}
    caption = "The dendrogram" if whole else f"The top of the dendrogram, down to {_LEAVES_AT_THE_TOP} clusters"

    def node(cluster: Cluster) -> Dendrogram:
        if (fork := drawn.get(cluster)) is None:
            return Dendrogram(label(cluster))
        return Dendrogram("", fork.height, tuple(map(node, fork.parts)), caption=caption, falling=similar)

    return node(forks[0].whole)
