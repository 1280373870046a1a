"""Looking words up, and comparing their vectors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mlstep.engine import UNDEFINED, Rule, Sheet, Slip, Step, make_table, mark
from mlstep.engine.figures import Arrow, Plot, Points
from mlstep.errors import counted, listing
from mlstep.problem import ProblemError, one_of
from mlstep.solvers.neural.embed import skipgram
from mlstep.solvers.neural.embed.keys import Problem
from mlstep.solvers.shared.plots import in_plane

Vectors = Mapping[str, Sequence[Any]]

ONE_HOT = Rule(
    "one_hot[{word}]",
    "x({word})",
    None,
    "One-hot vector of {word}",
    idea="Put 1 at this word's place in the vocabulary, and 0 everywhere else.",
)
VECTOR = Rule(
    "vector[{word}]",
    "v({word})",
    "x @ E",
    "Vector of {word}",
    idea="The single 1 picks out one row of the table.",
    where="x is the one-hot vector, and E has each word's vector as a row",
)
TARGET = Rule(
    "target",
    "t",
    "b - a + c",
    "Point that the analogy aims at",
    idea="Find the step from the first word to the second, and take that step from the third.",
    slips=[Slip("step-reversed", "a - b + c", "You stepped backwards. Add b - a, the way from a to b, to c.")],
)
LENGTH = Rule(
    "length[{word}]",
    "‖{word}‖",
    "sqrt(sum(v^2))",
    "Length of the vector of {word}",
    idea="Add the squares of the entries, and take the root.",
    slips=[Slip("no-root", "sum(v^2)", "That is the squared length. Take its square root.")],
)
TARGET_LENGTH = LENGTH.but(id="target_length", symbol="‖t‖", title="Length of the point aimed at")
DOT = Rule(
    "dot[{word}]",
    "dot({word})",
    "sum(t * v)",
    "Dot product of {word} with {other}",
    idea="Multiply the two vectors entry by entry, and add.",
)
SIMILARITY = Rule(
    "similarity[{word}]",
    "cos({word})",
    "dot / (norm_t * norm_v)",
    "Cosine similarity of {word} with {other}",
    idea="Divide the dot product by both lengths.",
    slips=[
        Slip("lengths-left-out", "dot", "That is the dot product, which favours long vectors. Divide by both lengths."),
        Slip("distance-for-similarity", "1 - dot / (norm_t * norm_v)", "That is the distance, 1 minus the cosine."),
    ],
)
NEAREST = Rule(
    "nearest", "nearest({other})", None, "Word nearest to {other}", idea="Take the largest cosine similarity."
)
COMPLETION = NEAREST.but(symbol="nearest(t)", title="Word that completes the analogy")
_MOST_IN_ONE_HOT = 12


@dataclass(frozen=True)
class Asked:
    """The words that the problem names, as the vocabulary spells them."""

    lookup: list[str]
    nearest: list[str]
    analogy: list[str]
    centre: list[str]
    context: list[str]


def read_vectors(sheet: Sheet, vectors: Vectors, d: int, at: str, title: str) -> Vectors:
    for word, vector in vectors.items():
        if len(vector) != d:
            cause = f"In '{at}', '{word}' has {counted(len(vector), 'entry', 'entries')}, but must have {d}."
            raise ProblemError(cause, "Make every vector as long as the first.", (at, word))
    lines = [[word, *vector] for word, vector in vectors.items()]
    sheet.given(at, make_table(["word", *(f"d{j + 1}" for j in range(d))], lines, title=title))
    return vectors


def read_outputs(sheet: Sheet, problem: Problem, d: int) -> Vectors:
    typed, vectors = problem.output_vectors, problem.vectors
    if typed is None:
        sheet.convention("output_vectors", "a separate copy of vectors")
        return vectors
    outputs = {one_of(word, vectors, "word", "output_vectors"): u for word, u in typed.items()}
    if absent := [word for word in vectors if word not in outputs]:
        raise ProblemError(f"'output_vectors' lacks {listing(absent)}.", "Give one for every word.", "output_vectors")
    return read_vectors(sheet, {word: outputs[word] for word in vectors}, d, "output_vectors", "Output vectors")


def read_asked(problem: Problem) -> Asked:
    def words(name: str) -> list[str]:
        typed = getattr(problem, name) or ()
        return [one_of(word, problem.vectors, "word", name) for word in ([typed] if isinstance(typed, str) else typed)]

    asked = Asked(*map(words, ("lookup", "nearest", "analogy", "centre", "context")))
    if len(asked.analogy) not in (0, 3):
        cause = f"'analogy' has {counted(len(asked.analogy), 'word')}, not 3."
        raise ProblemError(cause, "Write [a, b, c] for 'a is to b as c is to what?'.", "analogy")
    problem.both("centre", "context")
    for name, own in (("nearest", asked.nearest), ("analogy", asked.analogy)):
        if set(problem.vectors) <= set(own):
            raise ProblemError("There is no other word to compare with.", "Add more words to 'vectors'.", name)
    return asked


def look_up(sheet: Sheet, vectors: Vectors, words: Sequence[str]) -> dict[str, Step]:
    """The first word is worked in full; the others, and all those of a large vocabulary, are read off."""
    found: dict[str, Step] = {}
    with sheet.section("Look-up", "A one-hot vector times the table of vectors picks out one row."):
        for word in dict.fromkeys(words):
            shown = not found and len(vectors) <= _MOST_IN_ONE_HOT
            x = sheet.found(ONE_HOT.but(minor=not shown), [int(other == word) for other in vectors], word=word)
            found[word] = sheet.step(VECTOR.but(minor=not shown), word=word, x=x, E=vectors.values())
        if len(found) > 1 or len(vectors) > _MOST_IN_ONE_HOT:
            sheet.table(["word", "vector"], found.items())
    return found


def closest(sheet: Sheet, rule: Rule, t: Step, length: Step, others: Vectors) -> Step:
    lines: list[list[Any]] = []
    for word, v in others.items():
        at = sheet.at(word=word)
        dot, own = at.step(DOT, t=t, v=v), at.step(LENGTH, v=v)
        lines.append([word, dot, own, at.step(SIMILARITY, dot=dot, norm_t=length, norm_v=own)])
    if any(line[-1].value is UNDEFINED for line in lines):
        sheet.note("A vector of zeros has no direction, so its cosine with another is undefined.")
    best = sheet.choose(rule, "max", {line[0]: line[-1] for line in lines})
    rows = [[*line[:-1], mark(line[-1], line[0] == best.value)] for line in lines]
    sheet.table(["word", "dot product", "length", "cosine"], rows, legend="the largest")
    return best


def nearest(sheet: Sheet, vectors: Vectors, word: str, v: Step) -> Step:
    with sheet.section(f"Nearest to {word}", "Words with like meanings point the same way, so compare the angles."):
        sheet.note(f"Here t is the vector of {word}, and v that of each other word.")
        others = {other: vector for other, vector in vectors.items() if other != word}
        return closest(sheet.at(other=word), NEAREST, v, sheet.step(LENGTH, word=word, v=v), others)


def analogy(sheet: Sheet, vectors: Vectors, words: Sequence[str], found: Mapping[str, Step]) -> Step:
    a, b, c = words
    with sheet.section("The point aimed at", "A relation between two words is a step, which a third can take too."):
        sheet.note(f"Here a is {a}, b is {b} and c is {c}.")
        t = sheet.step(TARGET, a=found[a], b=found[b], c=found[c])
    with sheet.section("Nearest to that point", "Compare angles with every word but those of the question."):
        others = {word: v for word, v in vectors.items() if word not in words}
        length = sheet.step(TARGET_LENGTH.using(v="t"), t=t)
        best = closest(sheet.at(other="the point aimed at"), COMPLETION, t, length, others)
    draw(sheet, vectors, [(f"{b} - {a}", vectors[a], vectors[b]), ("the same step", vectors[c], t)])
    return best


def draw(sheet: Sheet, vectors: Vectors, arrows: Sequence[tuple[str, Any, Any]]) -> None:
    def plot() -> Plot:
        points = Points("words", [in_plane(v) for v in vectors.values()], list(vectors))
        steps = [Arrow(label, in_plane(start), in_plane(end)) for label, start, end in arrows]
        return Plot("The word vectors", "d1", "d2", [points, *steps], square=True)

    if len(next(iter(vectors.values()))) == 2:
        sheet.plot(plot)


def question(asked: Asked, updates: bool) -> str:
    parts = [f"Look up the vector of {word}." for word in asked.lookup]
    parts += [f"Which word is nearest to {word}, by cosine similarity?" for word in asked.nearest]
    parts += ["{} is to {} as {} is to what?".format(*asked.analogy)] if asked.analogy else []
    task = "Make one skip-gram update" if updates else "Find the skip-gram gradients"
    return " ".join(parts + [f"{task}, with {listing(asked.context)} seen beside {word}." for word in asked.centre])


def solve(sheet: Sheet, problem: Problem) -> None:
    first = next(iter(problem.vectors))
    d = len(problem.vectors[first])
    vectors, asked = read_vectors(sheet, problem.vectors, d, "vectors", "Vectors"), read_asked(problem)
    sheet.foresee(3 * len(vectors), "vectors", "Use fewer words or shorter vectors.", 10 * len(vectors) * d)
    if not (asked.lookup or asked.nearest or asked.analogy or asked.centre):
        asked.lookup.append(first)
    sheet.question(question(asked, problem.was_given("rate")))
    found = look_up(sheet, vectors, [*asked.lookup, *asked.nearest, *asked.analogy, *asked.centre])
    sheet.answer(*(found[word] for word in asked.lookup))
    for word in asked.nearest:
        sheet.answer(nearest(sheet, vectors, word, found[word]))
        draw(sheet, vectors, [(word, (0, 0), vectors[word])])
    if asked.analogy:
        sheet.answer(analogy(sheet.within("analogy"), vectors, asked.analogy, found))
    for word in asked.centre:
        skipgram.update(sheet, word, found[word], read_outputs(sheet, problem, d), asked.context, problem.rate)
