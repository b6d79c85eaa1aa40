"""What the everyday network says of each mention, beside its links."""

from collections import defaultdict

import numpy as np

from hansieve.archive import Array
from hansieve.document import EVERYDAY, Span
from hansieve.mention.attributes.learned import proposals_of
from hansieve.mention.table import Column, Mentions, attribute
from hansieve.models.proposals import TRAITS


def traits_of(mentions: Mentions) -> Array:
    """A row for each mention, which is all zeros if the network did not propose it."""
    proposed = proposals_of(mentions).traits
    traits = np.zeros(len(proposed) + 1, TRAITS)
    traits[:-1] = proposed  # several times faster than appending, which compares the fields first
    return traits.take(mentions["proposal"])


@attribute("number", needs="network")
def network_name(mentions: Mentions) -> Column:
    """Under `everyday`, the network's probability that the mention holds a name of its entity."""
    column: Column = traits_of(mentions)["is_name"].tolist()
    return column


@attribute("number", needs="network", relative=True)
def whole_name(mentions: Mentions) -> Column:
    """`network_name`, less the chance that a person's name here is really shorter, or longer."""
    spans, chances = mentions["name_span"], mentions["network_mention"]
    weights: defaultdict[Span, float] = defaultdict(float)
    for span, chance in zip(spans, chances, strict=True):
        if span:
            weights[span] += chance
    at_edge: defaultdict[int, float] = defaultdict(float)  # by start, and by end with a minus
    for (start, end), weight in weights.items():
        at_edge[start] += weight
        at_edge[-end] += weight
    rows = zip(spans, mentions["name_type"], mentions["network_name"], strict=True)
    return [
        chance * weights[span] / (at_edge[span[0]] + at_edge[-span[1]] - weights[span])
        if span and name_type == "PERSON"
        else chance
        for span, name_type, chance in rows
    ]


@attribute("number", needs="network")
def network_female(mentions: Mentions) -> Column:
    """Under `everyday`, the network's probability that a person is "she" rather than "he"."""
    column: Column = np.where(np.less(mentions["proposal"], 0), 0.5, traits_of(mentions)["female"]).tolist()
    return column


@attribute("number", relative=True)
def turn(mentions: Mentions) -> Column:
    """Its place in linking order: that of the text, but under `everyday` a quotation follows its tag."""
    if mentions.genre != EVERYDAY or not mentions.proposals:
        return list(range(len(mentions)))
    traits, (starts, ends) = traits_of(mentions), np.array(mentions.text_spans).T
    turns = np.maximum(traits["turn"], 2 * starts)
    column: Column = np.argsort(np.lexsort((-ends, -traits["kind"], starts, turns))).tolist()
    return column
