from mlstep.problem import key, setting
from mlstep.problem.types import Number, Rows
from mlstep.solvers.neural.recurrent import GateKeys, SequenceProblem
from mlstep.solvers.shared.activations import Activation, LayerKeys


class Problem(GateKeys, SequenceProblem):
    activation: Activation = setting("tanh", "The function that gives the state.")
    output: LayerKeys | None = key(None, "{weights, bias, activation} of a layer on the state; linear by default.")
    expected: Rows[Number] | None = key(None, "A target for each step; fewer rows belong to the last steps.")
