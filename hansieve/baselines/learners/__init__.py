"""The learners. Each gives every pair of a document a score from 0 to 1."""

from hansieve.baselines.classifiers import CLASSIFIERS
from hansieve.baselines.learners import bootstrapping, clustering, pairwise, partial, ranking, tree_kernel
from hansieve.baselines.parts import Learner

LEARNERS = {
    "string_match": Learner(lambda lessons: {}, pairwise.same_string),
    **{name: Learner(pairwise.fit, pairwise.score, name != "decision_tree") for name in CLASSIFIERS},
    "tree_kernel": Learner(tree_kernel.fit, tree_kernel.score),
    "twin_candidate": Learner(ranking.fit_twins, ranking.score_twins),
    "ranker": Learner(ranking.fit_ranker, ranking.score_ranked, reads_lexical=True),
    "supervised_clustering": Learner(clustering.fit, pairwise.score),
    "self_training": Learner(bootstrapping.self_train, pairwise.score),
    "co_training": Learner(bootstrapping.co_train, bootstrapping.score_views),
    "one_view_co_training": Learner(bootstrapping.co_train_one_view, bootstrapping.score_both),
    "em": Learner(bootstrapping.maximise_expectation, pairwise.score),
    "partially_supervised": Learner(partial.fit, partial.score),
}
