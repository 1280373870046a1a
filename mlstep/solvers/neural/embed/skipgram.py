"""One skip-gram update with a full softmax."""

from collections.abc import Mapping, Sequence
from typing import Any

from mlstep.engine import Rule, Sheet, Slip, Step, by_value, mark
from mlstep.engine.figures import floats

SCORE = Rule(
    "score[{word}]",
    "s({word})",
    "sum(u * v)",
    "Score of {word}",
    idea="Take the dot product of this word's output vector with the centre's vector.",
    where="u is the word's output vector and v the centre's vector",
)
TOTAL = Rule("normaliser", "Z", "sum(exp(s))", "Denominator of the softmax", idea="Add every word's exp(score).")
PROBABILITY = Rule(
    "probability[{word}]",
    "p({word})",
    "exp(s) / Z",
    "Probability of {word} beside the centre",
    idea="Divide the exponential of this word's score by the sum of them all.",
    slips=[Slip("sigmoid-for-softmax", "sigmoid(s)", "You used the sigmoid. Here the softmax runs over every word.")],
)
LOSS = Rule(
    "loss",
    "L",
    "-ln(p)",
    "Loss before the update",
    idea="Take minus the natural logarithm of the probability of each word that was seen.",
    where="p is the probability of the context word",
    slips=[Slip("wrong-base", "-sum(log2(p))", "You used base 2. The loss takes the natural logarithm.")],
)
ERROR = Rule(
    "error[{word}]",
    "err({word})",
    "p - y",
    "Error of {word}, the derivative of the loss by its score",
    idea="Take what was predicted, less what was seen.",
    where="y is 1 for the context word and 0 for the others",
    slips=[Slip("sign", "y - p", "Your sign is the other way round. The derivative is predicted minus seen.")],
)
ERROR_OF_SEVERAL = ERROR.but(
    formula="C * p - y",
    where="C is the number of context words, and y counts this word among them",
    slips=[Slip("one-context", "p - y", "Each of the {C} context words adds an error. Multiply p by {C}.")],
)
CENTRE_GRADIENT = Rule(
    "centre_gradient",
    "∂L/∂v",
    "err @ U",
    "Gradient for the centre's vector",
    idea="Add up the output vectors of all the words, each times its error.",
    where="U has each word's output vector as a row",
    slips=[Slip("context-only", "err_seen @ U", "You used only the context. Every word's output vector counts.")],
)
OUTPUT_GRADIENT = Rule(
    "output_gradient[{word}]",
    "∂L/∂u({word})",
    "err * v",
    "Gradient for the output vector of {word}",
    idea="Multiply the centre's vector by this word's error.",
    slips=[Slip("own-vector", "err * u", "You used this word's own vector. Use the centre's.")],
)
NEW_CENTRE = Rule(
    "new_vector[{word}]",
    "new v({word})",
    "v - eta * gradient",
    "New vector of {word}",
    idea="Step against the gradient, by the learning rate.",
    slips=[
        Slip("uphill", "v + eta * gradient", "You added the gradient, which raises the loss. Subtract it."),
        Slip("rate-left-out", "v - gradient", "You left out the learning rate, {eta}."),
    ],
)
NEW_OUTPUT = NEW_CENTRE.using(v="u").but(
    id="new_output_vector[{word}]", symbol="new u({word})", title="New output vector of {word}"
)
_LARGEST_SCORE = 1000


def predict(sheet: Sheet, v: Step, outputs: Mapping[str, Any], context: Sequence[str]) -> dict[str, Step]:
    scores = {word: sheet.step(SCORE, word=word, u=u, v=v) for word, u in outputs.items()}
    total, share, largest = TOTAL, PROBABILITY, max(scores.values(), key=by_value)
    if abs(floats(largest)) > _LARGEST_SCORE:
        sheet.note("The largest score, m, is taken from every score. That changes no probability.")
        total, share = TOTAL.using(s="(s - m)"), PROBABILITY.but(formula="exp(s - m) / Z")
    z = sheet.step(total, s=scores.values(), m=largest)
    p = {word: sheet.step(share, word=word, s=s, Z=z, m=largest) for word, s in scores.items()}
    lines = [[mark(word, word in context), scores[word], p[word]] for word in outputs]
    sheet.table(["word", "score s", "probability p"], lines, legend="seen in the context")
    if len(context) == 1:
        sheet.step(LOSS, p=p[context[0]])
    else:
        rule = LOSS.but(formula="-sum(ln(p))", where="p holds the probabilities of the context words")
        sheet.step(rule, p=[p[word] for word in context])
    return p


def update(sheet: Sheet, centre: str, v: Step, outputs: Mapping[str, Any], context: Sequence[str], rate: Any) -> None:
    with sheet.section("Predict the context", "A softmax over the whole vocabulary turns scores into probabilities."):
        p = predict(sheet, v, outputs, context)
    with sheet.section("Gradients", "Each word's error acts on its own output vector and on the centre's vector."):
        rule = ERROR if len(context) == 1 else ERROR_OF_SEVERAL
        errors = {w: sheet.step(rule, word=w, p=p[w], y=context.count(w), C=len(context)) for w in outputs}
        gradients = {w: sheet.step(OUTPUT_GRADIENT, word=w, err=errors[w], v=v, u=u) for w, u in outputs.items()}
        sheet.table(["word", "y", "err", "∂L/∂u"], [[w, context.count(w), errors[w], gradients[w]] for w in outputs])
        seen = [error if word in context else 0 for word, error in errors.items()]
        gradient = sheet.step(CENTRE_GRADIENT, err=errors.values(), err_seen=seen, U=outputs.values())
    if rate is None:
        sheet.answer(gradient, *(gradients[word] for word in context))
        return
    with sheet.section("Update", "Both kinds of vector step downhill, by gradients found from the old values."):
        new = sheet.step(NEW_CENTRE, word=centre, v=v, eta=rate, gradient=gradient)
        moved = {w: sheet.step(NEW_OUTPUT, word=w, u=u, eta=rate, gradient=gradients[w]) for w, u in outputs.items()}
        sheet.table(["word", "old u", "new u"], [[word, u, moved[word]] for word, u in outputs.items()])
    sheet.answer(new, *(moved[word] for word in context))
