"""The solvers and bundled problems by name. It imports no solver, so that `--help` and `list` start quickly."""

import unicodedata
from importlib import import_module
from pathlib import Path
from types import ModuleType

from mlstep.errors import ProblemError, suggest

TOPICS: dict[str, dict[str, str]] = {
    "basics": {
        "scale": "Min-max scaling and z-scores",
        "encode": "One-hot and ordinal codes, and binning",
        "distance": "Distances and similarities between rows",
        "prob": "Marginal, joint and conditional probability",
        "bayes": "Bayes' rule, decisions and risk",
        "entropy": "Entropy, Gini and information gain",
    },
    "classifiers": {
        "nb": "Naive Bayes",
        "zeror": "Zero-R and random baselines",
        "oner": "One-R",
        "tree": "Decision and regression trees",
        "knn": "k nearest neighbours",
        "lda": "Linear and quadratic discriminant analysis",
        "nsc": "Nearest shrunken centroids",
        "svm": "Support vector machines",
    },
    "linear": {
        "linreg": "Linear regression, ridge and lasso",
        "logreg": "Logistic regression",
        "softmax": "Softmax and softmax regression",
        "glm": "Generalised linear models",
        "perceptron": "The perceptron",
    },
    "neural": {
        "backprop": "Forward pass and backpropagation",
        "conv": "Convolution",
        "pool": "Max and average pooling",
        "layers": "Output shapes and parameter counts",
        "rnn": "A recurrent network and its gradients",
        "gru": "A gated recurrent unit",
        "lstm": "Long short-term memory",
        "attention": "Scaled dot-product attention",
        "embed": "Word vectors, analogies and skip-gram",
        "transformer": "Position codes and an encoder block",
    },
    "evaluation": {
        "metrics": "Accuracy, precision, recall and F",
        "roc": "The ROC curve and its area",
        "loss": "MSE, MAE, R^2 and cross-entropy",
        "cv": "Cross-validation, holdout and tuning",
        "biasvar": "Bias and variance",
        "select": "Feature selection",
        "fairness": "Group fairness criteria",
    },
    "unsupervised": {
        "pca": "Principal component analysis",
        "kmeans": "k-means clustering",
        "hclust": "Hierarchical clustering",
        "dbscan": "Density-based clustering",
        "clustereval": "Scoring a clustering",
        "anomaly": "Anomaly detection",
    },
    "semi-supervised": {
        "selftrain": "Self-training",
        "active": "Active learning",
    },
    "ensembles": {
        "vote": "Voting and averaging",
        "bagging": "Bagging",
        "forest": "Random forests",
        "adaboost": "AdaBoost",
        "gboost": "Gradient boosting",
        "stacking": "Stacking",
    },
}
TOPIC_OF = {solver: topic for topic, solvers in TOPICS.items() for solver in solvers}
SUMMARY = {solver: summary for solvers in TOPICS.values() for solver, summary in solvers.items()}

_PACKAGE = Path(__file__).parent
# The wheel holds the problems inside the package; a checkout holds them beside it.
PROBLEMS = _PACKAGE / "problems" if (_PACKAGE / "problems").is_dir() else _PACKAGE.parent / "problems"


def solver_name(typed: str) -> str:
    name = unicodedata.normalize("NFKC", typed).strip().lower()
    if name not in TOPIC_OF:
        raise ProblemError(f"There is no solver called '{typed}'.", suggest(name, TOPIC_OF), at="solver")
    return name


def solvers_in(name: str) -> list[str]:
    """The solvers of a topic, or the one solver of that name; none if it is neither."""
    name = name.strip().lower().replace("_", "-")
    return list(TOPICS.get(name, [name] if name in TOPIC_OF else []))


def solver_module(name: str) -> ModuleType:
    name = solver_name(name)
    return import_module(f"mlstep.solvers.{TOPIC_OF[name].replace('-', '_')}.{name}")


def bundled(*solvers: str) -> dict[str, Path]:
    """Bundled problems, easiest first: `problems/nb/1-weather.yaml` is `nb/weather`."""
    return {
        f"{solver}/{path.stem.partition('-')[2]}": path
        for solver in solvers or TOPIC_OF
        for path in sorted((PROBLEMS / solver).glob("*.yaml"))
    }
