"""scikit-learn's classifiers, fitted and then kept as arrays. Only fitting imports it."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from hansieve.archive import Array
from hansieve.baselines.stored import Parameters, look_up

MARGIN_SCALE = 2  # an SVM's margin as a logit; the tuned threshold makes up for its not being calibrated
_CHUNK = 50_000  # rows that are made sparse at once


class Design(NamedTuple):
    """One row an instance: its yes-or-no features, and the keys of its lexical ones."""

    flags: Array
    keys: Array

    @classmethod
    def of(cls, flags: Array) -> "Design":
        return cls(flags, np.empty((len(flags), 0), np.uint64))

    @classmethod
    def stacked(cls, designs: Sequence["Design"]) -> "Design":
        return cls(*map(np.concatenate, zip(*designs, strict=True)))

    def rows(self, rows: Array) -> "Design":
        return Design(self.flags[rows], self.keys[rows])

    def matrix(self) -> tuple[Any, Array]:
        """A sparse matrix with a column for each flag and then for each distinct key, and those keys."""
        vocabulary, columns = np.unique(self.keys, return_inverse=True)
        height, width = self.keys.shape
        ends = np.arange(height + 1, dtype=np.int32) * width
        entries = np.ones(columns.size, np.float32), columns.ravel().astype(np.int32), ends
        lexical = sparse.csr_matrix(entries, shape=(height, len(vocabulary)))
        chunks = [sparse.csr_matrix(self.flags[row : row + _CHUNK]) for row in range(0, height, _CHUNK)]
        return sparse.hstack([sparse.vstack(chunks), lexical], format="csr", dtype=np.float64), vocabulary


Classifier = Callable[[Design, Array], Parameters]


def linear(weights: Array, bias: float, vocabulary: Array | None = None) -> Parameters:
    """`weights` has those of the flags, and then those of the keys in `vocabulary`."""
    keys = np.empty(0, np.uint64) if vocabulary is None else vocabulary
    of_flags, of_keys = np.split(weights.astype(np.float32), [len(weights) - len(keys)])
    lexical = {"keys": keys[of_keys != 0], "values": of_keys[of_keys != 0]}
    return {"weights": of_flags, "bias": np.array(bias, np.float32), "lexical": lexical}


def logits(model: Parameters, design: Design) -> Array:
    lexical = look_up(model["lexical"], design.keys).sum(axis=1)
    return np.asarray(design.flags @ model["weights"] + lexical + model["bias"])


def probabilities(model: Parameters, design: Design) -> Array:
    if "weights" in model:
        return np.asarray(expit(logits(model, design).astype(np.float64)))
    nodes, moving = np.zeros(len(design.flags), np.int64), np.arange(len(design.flags))
    while len(moving := moving[model["features"][nodes[moving]] >= 0]):
        answers = design.flags[moving, model["features"][nodes[moving]]]
        nodes[moving] = model["children"][nodes[moving], answers.astype(np.int64)]
    return np.asarray(model["rates"][nodes])


def has_one_class(labels: Array) -> bool:
    return bool(labels.all() or not labels.any())


def constant(design: Design, labels: Array) -> Parameters:
    """All that can be learned from instances of one class."""
    odds = (labels.sum() + 1) / (len(labels) - labels.sum() + 1)
    return linear(np.zeros(design.flags.shape[1]), np.log(odds))


def _fit_linear(estimator: Any, design: Design, labels: Array, scale: float = 1) -> Parameters:
    from sklearn.exceptions import ConvergenceWarning

    if has_one_class(labels):
        return constant(design, labels)
    matrix, vocabulary = design.matrix()
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the limits are meant
        estimator.fit(matrix, labels)
    return linear(scale * estimator.coef_[0], scale * estimator.intercept_[0], vocabulary)


def log_linear(design: Design, labels: Array) -> Parameters:
    from sklearn.linear_model import LogisticRegression

    return _fit_linear(LogisticRegression(max_iter=150, tol=3e-5), design, labels)


def svm(design: Design, labels: Array) -> Parameters:
    """The hinge is squared; the plain one piles pairs on the margin, where no threshold parts them."""
    from sklearn.svm import LinearSVC

    estimator = LinearSVC(C=0.1, dual=False, tol=1e-3)
    return _fit_linear(estimator, design, labels, MARGIN_SCALE)


def decision_tree(design: Design, labels: Array) -> Parameters:
    """Grown by information gain, and pruned by cost and complexity."""
    from sklearn.tree import DecisionTreeClassifier

    if has_one_class(labels):
        return constant(design, labels)
    estimator = DecisionTreeClassifier(
        criterion="entropy",
        min_samples_leaf=int(np.clip(len(labels) // 1000, 1, 20)),
        ccp_alpha=min(10 / len(labels), 0.001),  # a split must save ten bits
        random_state=0,
    )
    tree = estimator.fit(design.flags, labels).tree_
    return {
        "features": tree.feature.copy(),  # negative at a leaf
        "children": np.column_stack([tree.children_left, tree.children_right]),
        "rates": (tree.value[:, 0, 1] * tree.n_node_samples + 0.5) / (tree.n_node_samples + 1),
    }


CLASSIFIERS: dict[str, Classifier] = {each.__name__: each for each in (decision_tree, log_linear, svm)}
