"""The usual features of a pair (Soon et al. 2001; Ng & Cardie 2002), as far as Chinese has them."""

from collections.abc import Sequence

import numpy as np

from hansieve.archive import Array
from hansieve.baselines.cases import Case
from hansieve.baselines.features.flags import Flags, choices, of_both, steps
from hansieve.baselines.features.predicates import slots
from hansieve.mention.relations import RELATIONS
from hansieve.models.vocabulary import code_points
from hansieve.sieves.conditions import Shares
from hansieve.sieves.scores.pairs import coded

_KINDS = ("pronoun", "name", "nominal")
_EDITED_CHARS = 8  # at the end of each mention
_COMPARED_ANCESTORS = 3


def basic(case: Case) -> Flags:
    return of_both(case, form(case)) | _position(case) | _agreement(case) | _strings(case) | _syntax(case)


def form(case: Case) -> Flags:
    """Of each mention."""
    return {
        **choices(case, "kind", *_KINDS[:2]),
        **choices(case, "determiner", "demonstrative", "indefinite", "numeral", "possessive"),
        **choices(case, "role", "subject", "object", "possessor", "modifier", "core"),
        **choices(case, "name_type", "PERSON", "GPE", "ORG"),
        **steps("words", np.array(case.mentions["length"]), 1, 4),
        "inside a longer mention": np.array(case.mentions["inner"]),
    }


def _position(case: Case) -> Flags:
    sentences, kinds = case.gaps(case.mentions["sentence"]), case.column("kind")
    between = case.anaphors - case.antecedents
    is_kind = {kind: kinds == kind for kind in _KINDS}
    from_pronoun = case.is_pronoun[case.anaphors]
    return {
        **steps("sentences", sentences, 0, 1, 3, 10),
        **steps("mentions", between, 1, 4, 20),
        **steps("words apart", case.gaps(case.mentions["head_position"]), 0, 5),
        **steps("pronoun's sentences", sentences * from_pronoun, 0, 1, 3),
        **steps("pronoun's mentions", between * from_pronoun, 2, 6),
        **{
            f"{ours} to {theirs}": is_kind[ours][case.anaphors] & is_kind[theirs][case.antecedents]
            for ours in _KINDS
            for theirs in _KINDS
        },
    }


def _agreement(case: Case) -> Flags:
    flags = {}
    for name in ("gender", "number", "animacy", "name_type"):
        flags[f"same {name}"] = case.same(case.codes(name))
    for name in ("gender", "number", "animacy", "name_type", "person", "speaker", "name"):
        flags[f"other {name}"] = case.clash(case.codes(name))
    return flags


def _strings(case: Case) -> Flags:
    texts, state = case.mentions["text"], case.new_state()
    same_text, from_pronoun = case.same(case.codes("text")), case.is_pronoun[case.anaphors]
    aliases = Shares("text", "short_forms"), Shares("short_forms", "text")
    return {
        "same string": same_text & ~from_pronoun,
        "same pronoun": same_text & from_pronoun,
        "same head word": case.same(case.codes("head")) & ~from_pronoun,
        "part of the antecedent": case.tested(lambda ours, theirs: texts[ours] in texts[theirs]),
        "holds the antecedent": case.tested(lambda ours, theirs: texts[theirs] in texts[ours]),
        "alias": case.tested(aliases[0].test(state)) | case.tested(aliases[1].test(state)),
        # The last character of a Chinese noun mostly names its class, as in 员, 市 and 厂.
        "same class": case.same(case.codes("last_char")),
        **steps("likeness", 1 - edit_distances(texts, case.anaphors, case.antecedents), 0, 0.4, 0.7),
    }


def edit_distances(texts: Sequence[str], ours: Array, theirs: Array) -> Array:
    """Wagner & Fischer's distance between the texts' last characters, as a share of the longer."""
    tails = [text[-_EDITED_CHARS:] for text in texts]
    chars = code_points("".join(tail.ljust(_EDITED_CHARS) for tail in tails)).reshape(-1, _EDITED_CHARS).T
    lengths = np.array(list(map(len, tails)))
    differ = chars[:, ours][:, None] != chars[:, theirs]
    table = np.empty((_EDITED_CHARS + 1, _EDITED_CHARS + 1, len(ours)), np.int8)
    table[0] = table[:, 0] = np.arange(_EDITED_CHARS + 1)[:, None]
    for row in range(_EDITED_CHARS):
        table[row + 1, 1:] = np.minimum(table[row, 1:] + 1, table[row, :-1] + differ[row])
        for column in range(_EDITED_CHARS):
            np.minimum(table[row + 1, column + 1], table[row + 1, column] + 1, out=table[row + 1, column + 1])
    longer = np.maximum(lengths[ours], lengths[theirs]).clip(1)
    return np.asarray(table[lengths[ours], lengths[theirs], np.arange(len(ours))] / longer)


def _syntax(case: Case) -> Flags:
    mentions, syntax = case.mentions, case.mentions.syntax
    related = {
        name: case.among(case.keys_of(RELATIONS[name](mentions)))
        for name in ("nested", "apposition", "copula", "conjunct")
    }
    subjects = np.array(
        [mentions.row_at.get(syntax.subject_before(start) or (0, 0), -1) for start, _ in mentions.spans]
    )
    is_bound = subjects[case.anaphors] == case.antecedents
    is_reflexive = np.array([text in mentions.lexicon.lists["reflexive"] for text in mentions["text"]])[
        case.anaphors
    ]
    projections, contexts = zip(*(_above(case, span) for span in mentions.spans), strict=True)
    other_head = case.gaps(mentions["head_position"]) > 0
    return {
        **{f"relation {name}": flag for name, flag in related.items()},
        "spans another head": related["nested"] & other_head,
        "reflexive bound by its subject": is_bound & is_reflexive,
        "binding violated": is_bound & ~is_reflexive,
        "same maximal phrase": case.same(coded(projections)) & other_head,
        "same ancestors": case.same(coded(contexts)),
        "same role": case.same(case.codes("role")),
        "same collocation": case.same(coded(slots(mentions))) & other_head,
    }


def _above(case: Case, span: tuple[int, int]) -> tuple[int | None, tuple[str, ...]]:
    """The highest noun phrase over a mention within its clause, and the labels of its nearest ancestors."""
    syntax, classes = case.mentions.syntax, case.mentions.lexicon.tags
    node = syntax.node_for(span)
    projection, labels = None, []
    while node >= 0:
        labels.append(syntax.trees.labels[node])
        if labels[-1] in classes["noun_phrase"] and set(labels).isdisjoint(classes["clause"]):
            projection = node
        node = syntax.trees.parents[node]
    return projection, tuple(labels[1 : 1 + _COMPARED_ANCESTORS])
