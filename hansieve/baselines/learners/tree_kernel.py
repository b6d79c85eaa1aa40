"""Yang et al. 2006: an SVM for pronouns, whose kernel is a tree kernel times one on the flat features.

Other anaphors are left to a log-linear model.
"""

from collections import defaultdict
from functools import lru_cache

import numpy as np
from scipy.special import expit

from hansieve.archive import Array, pack
from hansieve.baselines import classifiers
from hansieve.baselines.cases import Case
from hansieve.baselines.instances import soon
from hansieve.baselines.learners.subtrees import Forest, Tree, as_tree
from hansieve.baselines.parts import Evidence, Lessons
from hansieve.baselines.stored import Parameters, as_json, from_json

_REACH = 2  # sentences
MOST_INSTANCES = 6_000  # the kernel matrix is dense
_CALIBRATING_DOCUMENTS = 40
_DEEPEST = 60  # nodes above a mention
_ABOVE_SENTENCES = -1


def _in_reach(case: Case) -> Array:
    return np.asarray(case.is_pronoun[case.anaphors] & (case.gaps(case.mentions["sentence"]) <= _REACH))


def simple_expansions(case: Case, rows: Array) -> list[Tree]:
    """For each pair, the nodes on the path between its mentions, and their children."""
    syntax, trees = case.mentions.syntax, case.mentions.syntax.trees
    children: defaultdict[int, list[tuple[int, int | None, str]]] = defaultdict(list)
    for node, parent in enumerate(trees.parents):
        children[parent].append((trees.starts[node], node, trees.labels[node]))
    for word, tag in enumerate(syntax.tags):
        children[syntax.node_over(word)].append((word, None, tag))
    for each in children.values():
        each.sort(key=lambda child: child[0])

    def ancestry(span: tuple[int, int]) -> list[int]:
        nodes = [syntax.node_for(span)]
        while nodes[-1] != _ABOVE_SENTENCES:
            nodes.append(trees.parents[nodes[-1]])
        return nodes

    ancestries = list(map(ancestry, case.mentions.spans))

    def expansion(ours: list[int], theirs: list[int]) -> Tree:
        top = next(node for node in ours if node in theirs)
        path = set(ours) ^ set(theirs)

        def grown(node: int, depth: int) -> Tree:
            mark = "-anaphor" * (node == ours[0]) + "-candidate" * (node == theirs[0])
            below = [
                grown(child, depth + 1)
                if child in path and child is not None and depth < _DEEPEST
                else (label,)
                for _, child, label in children[node]
                if node != _ABOVE_SENTENCES or child in path
            ]
            return (syntax.label_of(node) + mark, *below)

        return grown(top, 0)

    pairs = zip(case.anaphors[rows], case.antecedents[rows], strict=True)
    return [expansion(ancestries[anaphor], ancestries[antecedent]) for anaphor, antecedent in pairs]


def _flat_kernel(ours: Array, theirs: Array) -> Array:
    """Normalised, and of the second degree."""
    one, other = (
        each / np.sqrt(each.sum(axis=1, keepdims=True).clip(1), dtype=np.float32) for each in (ours, theirs)
    )
    return np.asarray((one @ other.T) ** 2)


def fit(lessons: Lessons) -> Parameters:
    from sklearn.svm import SVC

    trees: list[Tree] = []
    picked = []
    for each in lessons.corpus:
        rows = soon(each)
        rows = rows[_in_reach(each.case)[rows]][: MOST_INSTANCES - len(trees)]
        if len(rows):
            trees += simple_expansions(each.case, rows)
            picked.append((lessons.describer.design(each.case, rows).flags, each.coreferent[rows]))
    parameters = {"others": classifiers.log_linear(*lessons.instances())}
    if not picked or classifiers.has_one_class(labels := np.hstack([labels for _, labels in picked])):
        return parameters
    flags = np.vstack([flags for flags, _ in picked])
    kernel = Forest(trees).kernel(trees)
    kernel += 1  # or two instances whose paths share nothing would say nothing of each other
    kernel *= _flat_kernel(flags, flags)
    machine = SVC(kernel="precomputed").fit(kernel, labels)
    pronouns = {
        "trees": as_json([trees[row] for row in machine.support_]),
        "flags": flags[machine.support_],
        "weights": machine.dual_coef_[0],
    }
    return {**parameters, "pronouns": {**pronouns, "scale": _platt(pronouns, lessons)}}


def _platt(machine: Parameters, lessons: Lessons) -> Array:
    """The slope and bias that make margins into log odds, so that one threshold suits both models."""
    from sklearn.linear_model import LogisticRegression

    # The last documents, which the SVM has not seen unless the corpus is small.
    corpus = [each for each in lessons.corpus if _in_reach(each.case).any()][-_CALIBRATING_DOCUMENTS:]
    labels = np.hstack([each.coreferent[_in_reach(each.case)] for each in corpus])
    if classifiers.has_one_class(labels):
        return np.array([1.0, 0.0])
    margins = np.hstack(
        [_margins(machine, each.case, lessons.describer.design(each.case)) for each in corpus]
    )
    fitted = LogisticRegression().fit(margins[:, None], labels)
    return np.append(fitted.coef_, fitted.intercept_)


@lru_cache(maxsize=2)
def _forest(stored: bytes) -> Forest:
    return Forest(list(map(as_tree, from_json(pack(stored)))))


def _margins(machine: Parameters, case: Case, design: classifiers.Design) -> Array:
    rows = np.flatnonzero(_in_reach(case))
    kernel = _forest(machine["trees"].tobytes()).kernel(simple_expansions(case, rows)) + 1
    return np.asarray((kernel * _flat_kernel(design.flags[rows], machine["flags"])) @ machine["weights"])


def score(parameters: Parameters, evidence: Evidence) -> Array:
    case, design = evidence.case, evidence.design
    scores = classifiers.probabilities(parameters["others"], design)
    if (machine := parameters.get("pronouns")) and _in_reach(case).any():
        slope, bias = machine["scale"]
        scores[_in_reach(case)] = expit(slope * _margins(machine, case, design) + bias)
    return scores
