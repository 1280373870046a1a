"""The formulas that score a split."""

from mlstep.engine import Rule, Slip
from mlstep.solvers.shared import impurity

COUNTS = Rule("counts[{group}]", "counts({rows})", None, "Class counts of {place}", minor=True)
MEAN = Rule(
    "mean[{group}]", "mean({rows})", "sum(y) / n", "Mean target of {place}", idea="Average the targets of these rows."
)
ENTROPY = Rule("entropy[{group}]", "H({rows})", None, "Entropy of {place}")
IMPURITY = Rule("impurity[{group}]", "I({rows})", None, "Impurity of {place}")
SSE = Rule(
    "impurity[{group}]",
    "SSE({rows})",
    "sum((y - mean)^2)",
    "Sum of squared errors of {place}",
    idea="Add the squared distances of the targets from their mean.",
    slips=[Slip("mean-for-sum", "sum((y - mean)^2) / n", "You averaged the squared errors. Just add them.")],
)
MIDPOINT = Rule(
    "midpoint[{node},{feature},{i}]", "cut", "(a + b) / 2", "Midpoint {i} of {feature} at {node}", minor=True
)
MEAN_INFO = Rule(
    id="mean_info[{node},{split}]",
    symbol="mean info({split})",
    title="Mean information of {split} at {node}",
    **impurity.MEAN_INFO,
)
WEIGHTED = MEAN_INFO.but(symbol="weighted({split})", title="Weighted impurity of {split} at {node}").using(H="I")
TOTAL_SSE = MEAN_INFO.but(
    symbol="total({split})",
    title="Total squared error of {split} at {node}",
    formula="sum(SSE)",
    idea="Add the branches' squared errors.",
    slips=[Slip("unweighted-mean", "mean(SSE)", "You averaged the branches' squared errors. Add them.")],
)
GAIN = Rule(id="gain[{node},{split}]", symbol="gain({split})", title="Gain of {split} at {node}", **impurity.GAIN)
SPLIT_INFO = Rule(
    id="split_info[{node},{split}]",
    symbol="split info({split})",
    title="Split information of {split} at {node}",
    **{**impurity.IMPURITY["entropy"], "idea": impurity.SPLIT_INFO_IDEA},
).using(p="(n_branch / n)")
GAIN_RATIO = Rule(
    id="gain_ratio[{node},{split}]",
    symbol="ratio({split})",
    title="Gain ratio of {split} at {node}",
    **impurity.GAIN_RATIO,
)
BEST_WAY = Rule(
    "best_way[{node},{feature}]",
    "best({feature})",
    None,
    "Best way to split {feature} at {node}",
    idea="Take the split with the largest gain.",
)
THRESHOLD = Rule(
    "threshold[{node},{feature}]",
    "threshold({feature})",
    None,
    "Best threshold of {feature} at {node}",
    idea="Take the midpoint with the largest gain.",
)
