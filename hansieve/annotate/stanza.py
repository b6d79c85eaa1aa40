"""Stanza as the annotator: its documents as ours, and its Chinese pipeline for raw text."""

import re
import threading
from dataclasses import replace
from functools import cache
from typing import Any

from hansieve.annotate.tetra import ROOT
from hansieve.boundaries import with_joined_words
from hansieve.document import NAME_TYPES, Document, Name, Trees
from hansieve.errors import HansieveError, requiring
from hansieve.lexicon.folding import fold
from hansieve.lexicon.tagsets import Token, listed, treebank_tags

_PIPELINE_IN_USE = threading.Lock()
_PIECE = re.compile(r"([\u3400-\u9fff\U00020000-\U0003ffff]+)|[^\x00-\x7f]")  # Han characters, or another


def as_stanza_split_it(parsed: Any) -> Document:
    """A `stanza.Document`'s text, sentences and words. Its offsets are not relied on: it may have none."""
    sentences = [[word.text for word in sentence.words] for sentence in parsed.sentences]
    speakers = [sentence.speaker or "" for sentence in parsed.sentences]
    return Document.from_text_and_words(
        parsed.text or "", sentences, speakers=speakers if any(speakers) else None, plain=True
    )


def with_layers(document: Document, parsed: Any) -> Document:
    """Add the tags, names and trees that Stanza made for these words, and join the affixes that it split."""
    tagged = treebank_tags(
        [
            [Token(word.text, word.upos or "", word.xpos or "") for word in sentence.words]
            for sentence in parsed.sentences
        ]
    )
    document = replace(document, tags=tagged and tagged.tags, names=_names(parsed), trees=_trees(parsed))
    return with_joined_words(document, tagged.joins) if tagged else document


def _names(parsed: Any) -> list[Name] | None:
    if not any(token.ner for token in parsed.iter_tokens()):
        return None
    numbers = {id(word): number for number, word in enumerate(parsed.iter_words())}
    return [
        Name(numbers[id(name.words[0])], numbers[id(name.words[-1])] + 1, name.type)
        for name in parsed.ents or parsed.build_ents()
        if name.type in NAME_TYPES
    ]


def _trees(parsed: Any) -> Trees | None:
    trees, word = Trees(), 0
    for sentence in parsed.sentences:
        root = sentence.constituency
        if root is None or len(root.leaf_labels()) != len(sentence.words):
            return None
        top = trees.add(ROOT, word, word, -1)
        # A node of None closes its parent.
        phrases = root.children if root.label in listed("root") else [root]
        pending = [(node, top) for node in (None, *reversed(phrases))]
        while pending:
            node, parent = pending.pop()
            if node is None:
                trees.ends[parent] = word
            elif node.is_preterminal() or node.is_leaf():
                word += 1
            else:
                number = trees.add(node.label.split("-")[0], word, word, parent)
                pending += [(child, number) for child in (None, *reversed(node.children))]
    return trees


def with_stanza_layers(document: Document) -> Document:
    """Annotate raw text. Only the simplified models have a parser, so they read a simplified copy."""
    if not document.text.strip():
        return document
    simplified = _PIECE.sub(
        lambda piece: _simplified(piece[1]) if piece[1] else fold(piece[0]), document.text
    )
    with _PIPELINE_IN_USE:
        parsed = _pipeline()(simplified)
    tokens = [[(token.start_char, token.end_char) for token in each.tokens] for each in parsed.sentences]
    split = replace(
        document,
        sentences=[(spans[0][0], spans[-1][1]) for spans in tokens],
        speakers=None,
        words=[span for spans in tokens for span in spans],
        plain=True,
    )
    return with_layers(split, parsed)


def _simplified(run: str) -> str:
    """Word by word: `fold` goes by character, which suits our models but misspells words for Stanza's."""
    if _converter("t2s").convert(run) == run:
        return run  # Taiwan's table would spoil simplified text
    converted: str = _converter("tw2s").convert(run)
    return converted if len(converted) == len(run) else fold(run)  # offsets must hold


@cache
def _converter(table: str) -> Any:
    with requiring("stanza"):
        from opencc import OpenCC
    return OpenCC(table)


@cache
def _pipeline() -> Any:
    with requiring("stanza"):
        import stanza
    try:
        return stanza.Pipeline(
            "zh-hans",
            processors="tokenize,pos,ner,constituency",
            download_method=stanza.DownloadMethod.REUSE_RESOURCES,  # or it fetches its index every time
            logging_level="ERROR",
        )
    except Exception as error:  # its downloader lets through the errors of three HTTP libraries
        cause = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0][:200]}"
        advice = "fetch them with stanza.download('zh-hans'), or set STANZA_RESOURCES_DIR to a copy"
        raise HansieveError(f"cannot load Stanza's Chinese models ({cause}); {advice}") from error
