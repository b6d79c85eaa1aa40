"""Times each integration against the plain call on the same text: python bench/integrations.py --data DIR.

The text is UD Chinese GSD dev in documents of 20 sentences. Each figure is the median, over rounds, of the
ratio of CPU times taken back to back. Other libraries' own work (tokenising, tagging) is not counted.
"""

import argparse
import gc
import io
import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import spacy
from stanza.utils.conll import CoNLL

import hansieve.integrations.spacy  # noqa: F401
from hansieve import Document, Resolver, formats
from hansieve.conversion import Converter
from hansieve.formats.streams import Lines
from hansieve.integrations.stanza import add_coref

MOST_ADDED = 0.2
SENTENCES = 20
Call = Callable[[], object]


def through_format(resolver: Resolver, format_name: str, content: str) -> None:
    records = list(formats.READERS[format_name](io.StringIO(content), "bench"))
    for record, result in zip(records, resolver([each.document for each in records]), strict=True):
        formats.WRITERS[format_name](record, result)


def calls(data: Path) -> dict[str, tuple[Call, Call]]:
    """Each integration's way of resolving the documents, and the plain call that batches them as it does."""
    sentences = "".join(Lines(data / "ud-gsd/dev.simplified.conllu.gz")).strip().split("\n\n")
    parts = ["\n\n".join(sentences[n : n + SENTENCES]) + "\n\n" for n in range(0, len(sentences), SENTENCES)]
    conllu = "".join(f"# newdoc\n{part}" for part in parts)
    records = list(formats.READERS["conllu"](io.StringIO(conllu), "bench"))
    e2e = "".join(Converter("e2e")(record, "conllu") for record in records)
    documents = [record.document for record in records]
    texts = [document.text for document in documents]
    words = [[each.text[start:end] for start, end in each.words] for each in documents]
    proper = [[span for span, tag in zip(d.words, d.tags, strict=True) if tag == "NR"] for d in documents]
    names = sorted(
        {text[start:end] for text, spans in zip(texts, proper, strict=True) for start, end in spans}
    )
    nouns = sorted({word for each in words for word in each if len(word) > 2 and word.isalpha()})
    turns = [[("甲乙"[n % 2], line) for n, line in enumerate(text.splitlines())] for text in texts]

    resolver = Resolver()
    with_dictionary = Resolver(knowledge={"words": [*nouns, *(f"{name} nr" for name in names[::2])]})
    profiles = {
        name: {"gender": "male", "aliases": [alias]}
        for name, alias in zip(names[::8], names[4::8], strict=False)
    }
    with_names = Resolver(knowledge={"names": profiles, "apart": [list(profiles)]})
    stanza_docs = [CoNLL.conll2doc(input_str=part) for part in parts]
    nlp = spacy.blank("zh")
    component, spacy_docs = nlp.add_pipe("hansieve"), list(map(nlp.make_doc, texts))
    batched: dict[str, Call] = {
        "CoNLL-U, read and written": partial(through_format, resolver, "conllu", conllu),
        "e2e, read and written": partial(through_format, resolver, "e2e", e2e),
        "spaCy component": lambda: list(component.pipe(spacy_docs)),
        "jieba user dictionary": lambda: list(with_dictionary(texts)),
        "Segmented text": lambda: list(resolver([*map(Document.from_segmented, words)])),
        "Names, aliases and pairs apart": lambda: list(with_names(texts)),
        "Given speakers": lambda: list(resolver([*map(Document.from_turns, turns)])),
    }
    singly: dict[str, Call] = {
        "Stanza document": lambda: [add_coref(doc, resolver) for doc in stanza_docs],
        "Given mentions": lambda: [resolver(t, {"mentions": s}) for t, s in zip(texts, proper, strict=True)],
    }
    return {
        **{name: (call, lambda: list(resolver(texts))) for name, call in batched.items()},
        **{name: (call, lambda: list(map(resolver, texts))) for name, call in singly.items()},
    }


def cpu_seconds(call: Call) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def measure(data: Path, rounds: int) -> dict[str, float]:
    """The share of the plain call's time that each integration adds."""
    integrations, added = calls(data), {}
    gc.freeze()  # or collections would be timed as they walk the objects of spaCy and PyTorch
    for name, (call, plain) in integrations.items():
        call()  # models load at their first use
        added[name] = statistics.median(cpu_seconds(call) / cpu_seconds(plain) for _ in range(rounds)) - 1
    return added


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    added = measure(options.data, options.rounds)
    lines = [f"{name:32}{share:+6.0%}{'  too slow' * (share >= MOST_ADDED)}" for name, share in added.items()]
    print(json.dumps(added, indent=2) if options.json else "\n".join(lines))
    return int(max(added.values()) >= MOST_ADDED)


if __name__ == "__main__":
    sys.exit(main())
