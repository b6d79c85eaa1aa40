"""Short texts are resolved in batches, and none may notice its neighbours."""

import json
import random
from dataclasses import replace
from itertools import count

import pytest

from hansieve import Document, HansieveError, Resolver

PIECES = [
    *("王磊回到家，", "坐了下来。", "他说：“我累了。”", "“你去吗？”", "林晓雯问。", "她笑了", "王磊", "的"),
    *("远航科技发布了新品，", "它很受欢迎。", "\n", "\n", " ", "\n甲：你好\n乙：我很好\n", "\n# 王磊\n", "“"),
    *(
        "iPhone 15",
        "abc",
        "啊啊啊",
        "\u200b",
        "“走吧。”\n他站起来。\n天黑了。\n“好。”\n她点头。\n门开了。\n风很大。\n",
    ),
]


def texts_of(seed, how_many=60):
    chance = random.Random(seed)
    return ["".join(chance.choices(PIECES, k=chance.randrange(7))) for _ in range(how_many)]


def all_of(result):
    return result.document, result.entities, result.dropped, result.quotes


@pytest.mark.parametrize(
    ("preset", "options"),
    [
        ("fast", {"singletons": True}),
        ("fast", {"convention": "ontonotes"}),
        ("fast", {"knowledge": {"names": {"王磊": "PERSON"}, "words": ["啊啊"]}}),
        ("paper", {}),
    ],
)
def test_a_text_comes_out_the_same_alone_and_among_others(preset, options):
    resolver, texts = Resolver(preset, **options), texts_of(len(str(options)))
    together = list(resolver.stream(texts))
    assert sum(bool(result.entities) for result in together) > 10
    assert list(map(all_of, together)) == [all_of(resolver.resolve(text)) for text in texts]


def test_so_do_documents_that_bring_some_layers(fast):
    chance, documents = random.Random(0), []
    for result in fast.stream(texts_of(1, 30)):
        whole = replace(result.document, genre="", convention="", plain=chance.random() < 0.3)
        bare = replace(whole, tags=None, names=None, trees=None)
        documents += [chance.choice([whole, bare, replace(whole, trees=None)])] * 2
    assert list(map(all_of, fast.stream(documents))) == [all_of(fast.resolve(each)) for each in documents]


def test_the_command_gives_each_line_what_it_gets_alone(cli, write, fast):
    texts = texts_of(2, 20)
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    found = [
        json.loads(line)["clusters"] for line in cli("resolve", write("in.jsonl", lines)).out.splitlines()
    ]
    assert found == [json.loads(json.dumps(fast.resolve(text).clusters)) for text in texts]


@pytest.mark.parametrize(("batch_size", "taken"), [(None, 1), (5, 5)])
def test_an_iterator_is_read_ahead_only_as_far_as_is_asked(fast, batch_size, taken):
    numbers = count()
    next(fast.stream((f"他有{number}个。" for number in numbers), batch_size=batch_size))
    assert next(numbers) == taken


@pytest.mark.parametrize(
    ("bad", "error"), [(7, TypeError), (Document("他", knowledge={"mentions": [[5, 9]]}), HansieveError)]
)
def test_the_results_before_a_bad_text_are_not_lost(fast, bad, error):
    results = fast.stream(["王磊说他累了。", bad])
    assert next(results).clusters_strings == [["王磊", "他"]]
    with pytest.raises(error):
        next(results)


def test_giving_back_memory_after_a_book_changes_no_result(fast, monkeypatch):
    story = "林晓雯是校长，她在这里工作了二十年。"
    before = fast(story).entities
    monkeypatch.setattr("hansieve.annotate.embedded._BOOK", 10)
    assert fast(story).entities == fast(story).entities == before != ()
