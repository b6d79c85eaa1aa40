"""Each algorithm of the baselines on small cases, against a known answer or brute force."""

from functools import cache
from itertools import combinations, product
from math import log, prod
from types import SimpleNamespace

import numpy as np
import pytest
from corpus import document
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.tree import DecisionTreeClassifier

from hansieve import formats
from hansieve.baselines import classifiers, instances
from hansieve.baselines.cases import Case, Labelled, Memo
from hansieve.baselines.classifiers import Design
from hansieve.baselines.decoders import agglomerative, bell_tree, best_cut, generative, laso, local, meta
from hansieve.baselines.decoders.beam import SIZES
from hansieve.baselines.decoders.correlation import correlation_clusters
from hansieve.baselines.decoders.links import components
from hansieve.baselines.decoders.merges import merges
from hansieve.baselines.features import case_frames, relatedness, semantic_classes, written
from hansieve.baselines.features.basic import basic, edit_distances
from hansieve.baselines.learners import bootstrapping, partial, ranking
from hansieve.baselines.learners.subtrees import DECAY, Forest
from hansieve.baselines.learners.tree_kernel import simple_expansions
from hansieve.baselines.trainer import climb

SEEDS = range(12)


class Complete(Case):
    """Mentions of which every two are a pair, with no text behind them."""

    def __init__(self, size, pronouns=()):
        Memo.__init__(self)
        self.size, self.is_pronoun = size, np.isin(np.arange(size), pronouns)
        self._keys = [(row, before) for row in range(size) for before in reversed(range(row))]
        self.anaphors, self.antecedents = np.array(self._keys).T
        self.starts = np.searchsorted(self.anaphors, np.arange(size + 1))


def evidence_of(case, scores=None, flags=None, default=0.1):
    evidence = Memo()
    evidence.case, evidence.design = case, flags is not None and Design.of(flags)
    evidence.scores = np.array([(scores or {}).get(pair, default) for pair in case._keys])
    return evidence


def groups(labels):
    return {frozenset(np.flatnonzero(np.array(labels) == label).tolist()) for label in labels}


def grouped(case, links):
    """As the model does it: an anaphor takes its first proposal."""
    anaphors, firsts = np.unique(links.anaphors, return_index=True)
    return groups(components(case.size, anaphors, links.antecedents[firsts]))


def partitions(size):
    """Each mention has the row of its entity's first."""
    if not size:
        return [()]
    return [(*rest, label) for rest in partitions(size - 1) for label in {*rest, size - 1}]


def test_the_local_decoders_differ_where_they_should():
    case = Complete(4)
    evidence = evidence_of(case, {(3, 2): 0.6, (3, 0): 0.9})
    assert grouped(case, local.closest_first({}, evidence, 0.5)) == groups([0, 1, 2, 2])
    assert grouped(case, local.best_first({}, evidence, 0.5)) == groups([0, 1, 2, 0])
    assert grouped(case, local.transitive({}, evidence, 0.5)) == groups([0, 1, 0, 0])
    assert grouped(case, local.best_first({}, evidence, 0.95)) == groups([0, 1, 2, 3])


def test_correlation_clustering_is_locally_best_and_mostly_best_of_all():
    case, everything, optimal = Complete(6), np.array(partitions(6)), 0
    for seed in range(60):
        weights = np.random.default_rng(seed).normal(size=len(case))

        def worth(labels, weights=weights):
            return (labels[..., case.anaphors] == labels[..., case.antecedents]) @ weights

        found = correlation_clusters(6, case.anaphors, case.antecedents, weights)
        moved = [np.where(np.arange(6) == row, label, found) for row in range(6) for label in (*found, -1)]
        assert worth(found) >= worth(np.array(moved)).max() - 1e-5
        optimal += worth(found) == pytest.approx(worth(everything).max())
    assert optimal >= 54


@pytest.mark.parametrize("seed", SEEDS)
def test_first_order_merging_agrees_with_recounting_every_two_clusters(seed):
    case, chance = Complete(7), np.random.default_rng(seed)
    flags = chance.random((len(case), 12)) < 0.5
    weights = chance.normal(size=39)
    clusters = [{row} for row in range(7)]

    def judged(two):
        between = flags[[bool(two[0] & set(pair) and two[1] & set(pair)) for pair in case._keys]]
        sizes = len(between) > np.array([1, 3, 8])
        return np.hstack([between.any(0), between.mean(0) > 0.5, between.all(0), sizes]) @ weights

    while len(clusters) > 1 and judged(best := max(combinations(clusters, 2), key=judged)) > 0:
        clusters = [each for each in clusters if each not in best] + [best[0] | best[1]]
    links = agglomerative.decode(classifiers.linear(weights, 0), evidence_of(case, flags=flags), 0.5)
    assert grouped(case, links) == set(map(frozenset, clusters))


def test_merging_counts_the_pairs_that_a_merge_brings_together():
    ones, others, weights = np.array([1, 2, 2]), np.array([0, 1, 0]), np.array([3.0, 2.0, -5.0])
    assert list(merges(3, ones, others, weights, lambda sums: sums, 0)) == [(1, 0, 3.0)]


def entity_odds(case, flags, weights, labels, row):
    """The best logit of each entity among the mentions before `row`."""
    odds = {}
    for label in set(labels[:row]) - {None}:
        pairs = flags[[anaphor == row and labels[before] == label for anaphor, before in case._keys]]
        entity = np.hstack([pairs.any(0), len(pairs) > SIZES])
        odds[label] = max(np.hstack([pair, entity]) @ weights for pair in pairs)
    return odds


@pytest.mark.parametrize("seed", SEEDS)
def test_a_wide_beam_finds_the_best_leaf_of_the_bell_tree_and_a_beam_of_one_is_greedy(seed):
    case, chance = Complete(5), np.random.default_rng(seed)
    flags, weights = chance.random((len(case), 10)) < 0.5, chance.normal(size=23) / 2
    model, evidence = classifiers.linear(weights, 0), evidence_of(case, flags=flags)

    def options(labels, row):
        chances = {
            label: expit(odds) for label, odds in entity_odds(case, flags, weights, labels, row).items()
        }
        return chances | {row: 1 - max(chances.values(), default=0)}

    best = max(partitions(5), key=lambda labels: sum(log(options(labels, r)[labels[r]]) for r in range(5)))
    assert grouped(case, bell_tree.decode(model, evidence, 0.5, width=52, pruning=np.inf)) == groups(best)
    greedy = []
    for row in range(5):
        greedy.append(max((its := options(greedy, row)), key=its.get))
    assert grouped(case, bell_tree.decode(model, evidence, 0.5, width=1)) == groups(greedy)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_wide_laso_search_finds_the_best_mentions_and_entities_together(seed, monkeypatch):
    case, chance = Complete(4), np.random.default_rng(seed)
    flags, own = chance.random((len(case), 10)) < 0.5, chance.random((4, 5)) < 0.5
    monkeypatch.setattr(laso, "mention_flags", lambda _: own)
    monkeypatch.setattr(laso, "_WIDTH", 100)
    weights = chance.normal(size=35)
    joining, starting = np.column_stack([own, np.ones(4)]).dot(weights[23:].reshape(2, 6).T).T

    def worth(labels):
        return sum(
            starting[row]
            if label == row
            else joining[row] + entity_odds(case, flags, weights[:23], labels, row).get(label, -np.inf)
            for row, label in enumerate(labels)
            if label is not None
        )

    best = max(product(*[[None, *range(row + 1)] for row in range(4)]), key=worth)
    links = laso.decode({"weights": weights}, evidence_of(case, flags=flags), 0.5)
    assert grouped(case, links) == groups([row if label is None else label for row, label in enumerate(best)])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_cuts_of_the_phases_include_a_minimum_cut(seed):
    weights = np.triu(np.random.default_rng(seed).random((6, 6)) ** 3, 1)
    weights += weights.T

    def weight(side):
        return weights[side][:, ~side].sum()

    every = [np.array(side) for side in product([False, True], repeat=6)][1:-1]
    assert min(map(weight, best_cut.phase_cuts(weights))) == pytest.approx(min(map(weight, every)))


def test_best_cut_parts_two_cliques_that_one_edge_joins_and_then_attaches_the_pronoun():
    case = Complete(7, pronouns=[6])
    strong = {(high, low): 0.9 for clique in ((0, 2, 4), (1, 3, 5)) for low, high in combinations(clique, 2)}
    evidence = evidence_of(case, strong | {(5, 4): 0.6, (6, 1): 0.7, (6, 4): 0.6})
    weights = np.zeros(72)
    weights[6] = -2  # cut unless an edge across is heavier than 0.7
    links = best_cut.decode(classifiers.linear(weights, 1), evidence, 0.5)
    assert grouped(case, links) == groups([0, 1, 0, 1, 0, 1, 1])


def test_the_meta_ranker_learns_which_partition_is_better():
    chance = np.random.default_rng(0)
    documents = [(rows, rows[:, 1].tolist()) for rows in chance.random((80, 3, 4))]
    assert np.abs(meta.fit(documents)["weights"]).argmax() == 1
    assert meta.fit(documents)["weights"][1] > 0


def test_meta_takes_the_partition_whose_pairs_its_ranker_likes():
    case = Complete(3)
    evidence = evidence_of(case, flags=np.eye(3, dtype=bool))
    states = [SimpleNamespace(entities=SimpleNamespace(of=labels)) for labels in ([0, 0, 2], [0, 1, 1])]
    for liked, state in enumerate(states):  # the pairs are (1, 0), (2, 1) and (2, 0)
        assert meta.choose({"weights": np.eye(9)[liked]}, evidence, states) is state


TREES = st.recursive(
    st.sampled_from([("a",), ("b",)]),
    lambda below: st.tuples(st.sampled_from("ab"), st.lists(below, min_size=1, max_size=2)).map(
        lambda node: (node[0], *node[1])
    ),
    max_leaves=6,
).filter(lambda tree: len(tree) > 1)


@given(TREES, TREES, TREES)
def test_the_tree_kernel_counts_shared_fragments(one, other, third):
    def rooted(node):
        """Each fragment that starts at the node, with its number of productions."""
        choices = [[((child[0],), 0), *rooted(child)] for child in node[1:]]
        picks = product(*choices) if choices else ()
        return [((node[0], *(part for part, _ in pick)), 1 + sum(size for _, size in pick)) for pick in picks]

    def fragments(tree):
        return rooted(tree) + [each for child in tree[1:] for each in fragments(child)]

    def kernel(left, right):
        return sum(DECAY ** each[1] * fragments(right).count(each) for each in fragments(left))

    expected = [
        kernel(one, each) / prod([kernel(one, one), kernel(each, each)]) ** 0.5 for each in (other, third)
    ]
    assert Forest([other, third]).kernel([one])[0] == pytest.approx(expected)


@given(st.text("甲乙丙", min_size=1, max_size=8), st.text("甲乙丙", min_size=1, max_size=8))
def test_edit_distance(one, other):
    @cache
    def distance(left, right):
        if not left or not right:
            return len(left + right)
        changed = distance(left[1:], right[1:]) + (left[0] != right[0])
        return min(changed, distance(left[1:], right) + 1, distance(left, right[1:]) + 1)

    found = edit_distances([one, other], np.array([0]), np.array([1]))[0]
    assert found == pytest.approx(distance(one, other) / max(len(one), len(other)))


def test_a_stored_tree_decides_as_scikit_learn_does():
    flags = np.random.default_rng(0).random((400, 6)) < 0.5
    labels = (flags[:, 0] & ~flags[:, 1]) | (flags[:, 2] & flags[:, 3])
    found = classifiers.probabilities(classifiers.decision_tree(Design.of(flags), labels), Design.of(flags))
    assert ((found > 0.5) == DecisionTreeClassifier().fit(flags, labels).predict(flags)).all()


def test_a_linear_model_learns_lexical_keys_and_ignores_unseen_ones():
    keys = np.array([[7], [9]] * 30, np.uint64)
    model = classifiers.log_linear(Design(np.ones((60, 1), bool), keys), keys[:, 0] == 7)
    found = classifiers.probabilities(
        model, Design(np.ones((3, 1), bool), np.array([[7], [9], [8]], np.uint64))
    )
    assert found == pytest.approx([0.9, 0.1, 0.5], abs=0.05)


def test_the_ranker_shares_one_probability_among_candidates_and_none():
    case = Complete(3)
    scores = ranking.score_ranked(
        classifiers.linear(np.log([3.0, 2.0, 6.0]), 0), evidence_of(case, flags=np.eye(3, dtype=bool))
    )
    assert scores == pytest.approx([3 / 4, 8 / 9 / 3, 8 / 9])


def test_a_rule_grows_until_it_covers_no_negative():
    flags = np.array(list(product([False, True], repeat=4)))
    assert partial.grown(flags, flags[:, 1] & ~flags[:, 3])[-1].tolist() == [0, 1, 0, -1]


def test_each_view_of_co_training_starts_with_one_of_the_telling_flags():
    flags = np.random.default_rng(0).random((300, 8)) < 0.5
    flags[:, 5] = flags[:, 2]
    one, other = bootstrapping.two_views(flags, flags[:, 2])
    assert {one[0], other[0]} == {2, 5}
    assert not set(one) & set(other)


def test_the_search_for_a_threshold_finds_the_peak():
    for peak in (0.08, 0.5, 0.9):
        assert climb(lambda value, peak=peak: -abs(value - peak), 0.5) == pytest.approx(peak, abs=0.02)


SAYING = [
    "王磊 NR (TOP(IP(NP*) (PERSON) (0); 喜欢 VV (VP* * -; 北京 NR (NP*)) (GPE) -",
    "他 PN (TOP(IP(NP*) * (0); 访问 VV (VP* * -; 上海 NR (NP*)) (GPE) -",
    "王磊 NR (TOP(IP(NP*) (PERSON) (0); 笑 VV (VP*) * -",
]


@pytest.fixture
def read(paper, write):
    def labelled(sentences):
        (record,) = formats.read([write("one.conll", document("one", sentences))])
        return Labelled(Case.of(paper, record.document), record.chains)

    return labelled


def pairs_at(case, rows):
    return list(zip(case.anaphors[rows].tolist(), case.antecedents[rows].tolist(), strict=True))


def test_instances(read):
    labelled = read(SAYING)
    assert labelled.case.mentions["text"] == ["王磊", "北京", "他", "上海", "王磊"]
    assert pairs_at(labelled.case, instances.soon(labelled)) == [(2, 1), (2, 0), (4, 3), (4, 2)]
    assert pairs_at(labelled.case, instances.ng_cardie(labelled)) == [(2, 1), (2, 0), (4, 3), (4, 1), (4, 0)]


def test_features_are_the_sieves_own(read, paper):
    case = read(SAYING).case
    assert pairs_at(case, written.conditions(case)["same_text"]) == [(4, 0)]
    assert pairs_at(case, basic(case)["same string"]) == [(4, 0)]
    fired = {(name, *pair) for name, flag in written.rules(case).items() for pair in pairs_at(case, flag)}
    edges = paper.analyse(case.analysis.document, "link").state.edges
    assert fired == {(f"linked by {edge.rule}", edge.anaphor, edge.antecedent) for edge in edges} != set()


def test_a_pair_in_one_sentence_has_the_path_between_its_mentions(read):
    assert simple_expansions(read(SAYING).case, np.array([0])) == [
        ("IP", ("NP-candidate", ("NR",)), ("VP", ("VV",), ("NP-anaphor", ("NR",))), ("PU",))
    ]


def test_relatedness_needs_two_documents_that_join_the_nouns(read):
    joining = read(["北京 NR (TOP(IP(NP*) (GPE) -; 即 VC (VP* * -; 上海 NR (NP*)) (GPE) -"]).case.mentions
    labelled = read(SAYING)
    for count, expected in ((1, []), (2, [(3, 1)])):
        flags = relatedness.flags(relatedness.fit([labelled], [joining] * count), labelled.case)
        assert pairs_at(labelled.case, flags["related by patterns>0"]) == expected


def test_a_noun_has_the_class_of_the_names_that_it_mostly_stands_before(read):
    def apposed(name, kind):
        return read([f"明珠 NN (TOP(IP(NP* * -; {name} NR *) ({kind}) -; 在 VV (VP*) * -"]).case.mentions

    case = read([SAYING[0], "明珠 NN (TOP(IP(NP*) * -; 在 VV (VP*) * -"]).case
    assert case.mentions["text"] == ["王磊", "北京", "明珠"]
    place, person = apposed("杭州", "GPE"), apposed("李娜", "PERSON")
    for texts, same, other in (
        ([place], [], []),
        ([place] * 3 + [person] * 2, [(2, 1)], [(2, 0)]),
        ([place] * 2 + [person] * 3, [(2, 0)], [(2, 1)]),
    ):
        flags = semantic_classes.flags(semantic_classes.fit(texts), case)
        assert pairs_at(case, flags["same semantic class"]) == same
        assert pairs_at(case, flags["other semantic class"]) == [(1, 0), *other]


def test_case_frames_are_related_where_one_name_fills_both(read):
    case = read(SAYING[:2]).case
    for visitor, related in (("李娜", [(2, 0)]), ("陈刚", [])):
        liking = SAYING[0].replace("王磊", "李娜")
        visiting = SAYING[1].replace("他 PN", f"{visitor} NR").replace("上海", "成都")
        flags = case_frames.flags(case_frames.fit([read([liking, visiting]).case.mentions] * 2), case)
        assert pairs_at(case, flags["related frames>0"]) == related


def test_case_frames_expect_the_heads_that_have_filled_them(read):
    case, visit = read(SAYING[:2]).case, read([SAYING[1].replace("上海", "北京")]).case.mentions
    flags = case_frames.flags(case_frames.fit([visit] * 2), case)
    assert pairs_at(case, flags["antecedent in the anaphor's frame>0"]) == [(3, 1)]
    assert pairs_at(case, flags["anaphor in the antecedent's frame>0"]) == []


def test_one_view_co_training_learns_from_the_pool_what_no_labelled_pair_shows(monkeypatch):
    # The labelled pairs show only the first flag. In the pool, the second goes with it.
    labels = np.arange(400) % 2 == 0
    flags, pool = np.column_stack([labels, labels & False]), np.column_stack([labels, labels]).repeat(5, 0)

    def weight_of_second(pool):
        monkeypatch.setattr(bootstrapping, "_split", lambda _: (flags, labels, pool))
        models = bootstrapping.co_train_one_view(None)
        scores = bootstrapping.score_both(models, SimpleNamespace(design=Design.of(flags[:2])))
        assert scores[0] > 0.9 > 0.1 > scores[1]
        return models["bayes"]["weights"][1]

    assert weight_of_second(pool) > 1 > abs(weight_of_second(pool[:0]))


def test_the_unsupervised_model_finds_entities_without_chains(read):
    case = read(SAYING).case
    lessons = SimpleNamespace(corpus=[Labelled(case, [])] * 3, chance=lambda: np.random.default_rng(0))
    links = generative.decode(generative.fit(lessons, None), SimpleNamespace(case=case), 0.2)
    assert grouped(case, links) == groups([0, 1, 0, 3, 0])
