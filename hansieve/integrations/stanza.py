"""Gives a `stanza.Document` its chains, where Stanza's own coreference models put theirs."""

from bisect import bisect_right
from itertools import accumulate

from hansieve.annotate.stanza import as_stanza_split_it, with_layers
from hansieve.document import Result, distinct, word_spans
from hansieve.errors import requiring
from hansieve.knowledge.facts import Stated
from hansieve.resolver import Resolver, shared_resolver

with requiring("stanza"):
    import stanza
    from stanza.models.coref.coref_chain import CorefChain, CorefMention


def add_coref(
    doc: stanza.Document, resolver: Resolver | None = None, knowledge: Stated | None = None
) -> Result:
    """Resolve `doc` with whatever annotation it has, and set `doc.coref` and each word's `coref_chains`."""
    split = as_stanza_split_it(doc)
    result = (resolver or shared_resolver()).resolve(with_layers(split, doc), knowledge)
    firsts = list(accumulate((len(sentence.words) for sentence in doc.sentences), initial=0))
    chains: list[CorefChain] = []
    for entity, spans in zip(
        result.entities, distinct(word_spans(result.clusters, split.words or [])), strict=True
    ):
        if len(spans) > 1:
            mentions = []
            for start, end in spans:
                sentence = bisect_right(firsts, start) - 1
                first, last = firsts[sentence : sentence + 2]
                mentions.append(CorefMention(sentence, start - first, min(end, last) - first))
            words = split.words or []
            texts = [split.text[words[start][0] : words[end - 1][1]] for start, end in spans]
            named = texts.index(min(texts, key=lambda text: (entity.name not in text, len(text) < 2)))
            chains.append(CorefChain(len(chains), mentions, texts[named], named))
    doc.coref = chains
    return result
