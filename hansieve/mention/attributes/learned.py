"""Scores of single mentions: counted, from the network, and from the pruner."""

import numpy as np

from hansieve.archive import Array
from hansieve.document import EVERYDAY
from hansieve.errors import HansieveError
from hansieve.mention.table import Column, Mentions, attribute
from hansieve.models.proposals import UNPROPOSED_LOGIT, Proposals
from hansieve.models.scorer import sigmoid


def _rate(mentions: Mentions, table: str, key: str) -> Column:
    return mentions.counts.table(table).singles(mentions.genre, mentions[key])


@attribute("number", needs="counts")
def head_rate(mentions: Mentions) -> Column:
    """How often a candidate with this head was a mention in training."""
    return _rate(mentions, "head_rate", "head")


@attribute("number", needs="counts")
def text_rate(mentions: Mentions) -> Column:
    """How often a candidate with this string was a mention in training."""
    return _rate(mentions, "text_rate", "text")


def proposals_of(mentions: Mentions) -> Proposals:
    proposals = mentions.proposals
    assert proposals is not None, "a config that reads the network's scores has it run"
    return proposals


@attribute("number", needs="network")
def proposal(mentions: Mentions) -> Column:
    """The mention's index among the network's proposals, or -1."""
    numbers = {
        (start, end): number for number, (start, end) in enumerate(proposals_of(mentions).spans.tolist())
    }
    return [numbers.get(span, -1) for span in mentions.spans]


def _of_proposals(mentions: Mentions, logits: Array) -> Column:
    column: Column = sigmoid(np.append(logits, np.float64(UNPROPOSED_LOGIT))[mentions["proposal"]]).tolist()
    return column


def _best_links(mentions: Mentions, end: int) -> Column:
    proposals = proposals_of(mentions)
    best = np.full(len(proposals.spans), UNPROPOSED_LOGIT, dtype=np.float32)
    np.maximum.at(best, proposals.links[:, end], proposals.link_logits)
    return _of_proposals(mentions, best)


@attribute("number", needs="network")
def network_mention(mentions: Mentions) -> Column:
    """The network's probability that the span is a mention."""
    return _of_proposals(mentions, proposals_of(mentions).logits[:, 0])


@attribute("number", needs="network")
def network_phrase(mentions: Mentions) -> Column:
    """The network's probability that the span is a noun phrase."""
    return _of_proposals(mentions, proposals_of(mentions).logits[:, 1])


@attribute("number", needs="network")
def network_anaphor(mentions: Mentions) -> Column:
    """The score of the network's best link from this mention back."""
    return _best_links(mentions, 0)


@attribute("number", needs="network")
def network_antecedent(mentions: Mentions) -> Column:
    """The score of the network's best link back to this mention."""
    return _best_links(mentions, 1)


def _best_of_the_others(mentions: Mentions, keys: Column) -> Column:
    scores = mentions["network_mention"]
    best: dict[object, tuple[float, float]] = {}
    for key, score in zip(keys, scores, strict=True):
        first, second = best.get(key, (0.0, 0.0))
        best[key] = (score, first) if score > first else (first, score if score > second else second)
    return [best[key][score == best[key][0]] for key, score in zip(keys, scores, strict=True)]


@attribute("number", needs="network", relative=True)
def best_rival(mentions: Mentions) -> Column:
    """The highest `network_mention` of another span with the same head word, here."""
    return _best_of_the_others(mentions, mentions["head_position"])


@attribute("number", needs="network", relative=True)
def best_twin(mentions: Mentions) -> Column:
    """The highest `network_mention` of another span with the same string."""
    return _best_of_the_others(mentions, mentions["text"])


@attribute("set", needs="pruner")
def pruner_scores(mentions: Mentions) -> Column:
    """Both of the pruner's probabilities, computed together. Under `everyday` they are the network's."""
    if mentions.genre == EVERYDAY:
        return list(zip(mentions["network_mention"], mentions["network_anaphor"], strict=True))
    # Otherwise the `score` stage adds this column.
    raise HansieveError(
        "a condition reads the pruner's scores, and no pruner has run; extend `fast`, or train it"
    )


@attribute("number", needs="pruner")
def mention(mentions: Mentions) -> Column:
    """The pruner's probability that the candidate is a mention, given its context."""
    return [scores[0] for scores in mentions["pruner_scores"]]


@attribute("number", needs="pruner")
def anaphoric(mentions: Mentions) -> Column:
    """The pruner's probability that the candidate has an antecedent."""
    return [scores[1] for scores in mentions["pruner_scores"]]
