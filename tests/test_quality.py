"""The bundled models keep their scores on texts that were written for this test, and are in no training set.

In `labelled.txt`, a blank line ends a text, `\\n` is a line break, and `[…]1` is a mention of entity 1.
The labels follow the `everyday` convention, and each floor is a few points under what was measured.
"""

import json
import re
from pathlib import Path

import pytest

TOKEN = re.compile(r"\]\d|.", re.DOTALL)


def record_of(marked):
    text, starts, chains = "", [], {}
    for token in TOKEN.findall(marked):
        if token == "[":
            starts.append(len(text))
        elif token[0] == "]":
            chains.setdefault(token, []).append([starts.pop(), len(text)])
        else:
            text += token
    return {"text": text, "clusters": list(chains.values())}


@pytest.mark.parametrize(
    ("config", "convention", "floor"),
    [("fast", "everyday", 0.91), ("fast", "ontonotes", 0.79), ("paper", "ontonotes", 0.73)],
)
def test_a_preset_keeps_its_score(cli, write, config, convention, floor):
    texts = Path(__file__).with_name("labelled.txt").read_text(encoding="utf-8").strip().split("\n\n")
    records = [{"id": str(n)} | record_of(text.replace("\\n", "\n")) for n, text in enumerate(texts)]
    write("key.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    assert (
        cli("resolve", "key.jsonl", "-c", config, "--convention", convention, "-o", "out.jsonl").status == 0
    )
    assert json.loads(cli("score", "key.jsonl", "out.jsonl", "--json").out)["conll"] >= floor
