"""Small stories for fresh problems, with meaningful column names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from string import ascii_uppercase
from typing import Any, Literal, TypeVar

T = TypeVar("T")
Level = Literal["easy", "exam", "hard"]
LEVELS: tuple[Level, ...] = ("easy", "exam", "hard")


@dataclass(frozen=True)
class Story:
    title: str
    target: str
    classes: tuple[str, str]  # the positive one first
    labels: Mapping[str, Sequence[str]]  # categorical features and their values
    numbers: Sequence[str]  # numeric features
    quantity: str  # a numeric target


STORIES = (
    Story(
        "Will the bus be late?",
        "Late",
        ("yes", "no"),
        {
            "Weather": ("dry", "rain", "snow"),
            "Time": ("peak", "quiet"),
            "Route": ("city", "ring", "coast"),
            "Works": ("some", "none"),
        },
        ("stops", "lights", "km", "riders"),
        "delay",
    ),
    Story(
        "Will the seedling thrive?",
        "Thrives",
        ("yes", "no"),
        {
            "Soil": ("clay", "loam", "sand"),
            "Light": ("sun", "shade"),
            "Water": ("low", "mid", "high"),
            "Pot": ("small", "large"),
        },
        ("water", "light", "feed", "warmth"),
        "height",
    ),
    Story(
        "Is the message spam?",
        "Spam",
        ("yes", "no"),
        {
            "Sender": ("known", "new", "bulk"),
            "Link": ("has", "none"),
            "Length": ("short", "mid", "long"),
            "Sent": ("day", "night"),
        },
        ("links", "capitals", "typos", "images"),
        "reports",
    ),
    Story(
        "Will the customer come back?",
        "Returns",
        ("yes", "no"),
        {
            "Drink": ("tea", "coffee", "juice"),
            "Seat": ("in", "out"),
            "Wait": ("short", "fair", "long"),
            "Paid": ("card", "cash"),
        },
        ("visits", "spend", "wait", "rating"),
        "tip",
    ),
    Story(
        "Will the student pass?",
        "Passes",
        ("yes", "no"),
        {
            "Notes": ("none", "some", "full"),
            "Sleep": ("good", "poor"),
            "Attends": ("rarely", "often", "always"),
            "Group": ("alone", "team"),
        },
        ("hours", "quizzes", "sleep", "labs"),
        "mark",
    ),
)


def by_level(level: Level, easy: T, exam: T, hard: T) -> T:
    return (easy, exam, hard)[LEVELS.index(level)]


def row_names(n: int) -> list[str]:
    return list(ascii_uppercase[:n])


def table_text(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    """A pasted table with its rows named A, B, ..."""
    cells = [["id", *header], *([name, *map(str, row)] for name, row in zip(row_names(len(rows)), rows, strict=True))]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in cells)


def tenths(rng: Random, low: int = -9, high: int = 9) -> float:
    """A weight such as -0.3; never 0."""
    return rng.choice([n for n in range(low, high + 1) if n]) / 10


def label_rows(rng: Random, story: Story, features: int, n: int) -> tuple[list[str], list[list[str]]]:
    """The header and rows of a table of labels, with both classes well present."""
    columns = list(story.labels)[:features]
    classes = [story.classes[i % 2] if i < 4 else rng.choice(story.classes) for i in range(n)]
    rng.shuffle(classes)
    return [*columns, story.target], [[*(rng.choice(story.labels[column]) for column in columns), c] for c in classes]


def distinct_points(rng: Random, n: int, features: int, low: int = 0, high: int = 9) -> list[list[int]]:
    points: list[list[int]] = []
    while len(points) < n:
        if (point := [rng.randint(low, high) for _ in range(features)]) not in points:
            points.append(point)
    return points


def number_rows(rng: Random, story: Story, features: int, n: int, high: int = 9) -> tuple[list[str], list[list[Any]]]:
    """The header and rows of a table of small whole numbers. The classes can be told apart by a sum of them."""
    points = distinct_points(rng, n, features, high=high)
    ranked = sorted(points, key=sum)
    rows = [[*point, story.classes[ranked.index(point) < n // 2]] for point in points]
    return [*story.numbers[:features], story.target], rows
