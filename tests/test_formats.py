"""CoNLL-U, e2e and `convert`, with udapi as the oracle for CorefUD."""

import io
import json
import pickle
from itertools import permutations
from pathlib import Path
from unittest.mock import patch

import pytest
import udapi
from hypothesis import given
from hypothesis import strategies as st

from hansieve import formats
from hansieve.conversion import Converter

FILES = ["a.conll", "a.conllu", "a.jsonl", "a.jsonlines"]


def table(rows):
    """CoNLL-U from rows of `id form upos xpos head misc`, and comments."""
    lines = []
    for row in rows.strip().split("\n"):
        if (row := row.strip()) and not row.startswith("#"):
            number, form, upos, xpos, head, misc = row.split()
            row = "\t".join(
                [number, form, form, upos, xpos, "_", head, "_" if head == "_" else "dep", "_", misc]
            )
        lines.append(row)
    return "\n".join(lines) + "\n\n"


SAMPLE = table("""
    # newdoc id = school
    # global.Entity = eid-etype-head-other
    # meta::author = nobody
    # sent_id = 1
    # text = 林晓雯来到上海市。
    1 林晓雯 PROPN NNP 2 Entity=(e1-person-1)|SpaceAfter=No
    2 来到 VERB VV 0 SpaceAfter=No|Gloss=arrive
    3 上海 PROPN NNP 4 Entity=(e2-place-2|SpaceAfter=No
    4 市 PART SFN 2 Entity=e2)|SpaceAfter=No
    5 。 PUNCT . 2 _

    # sent_id = 2
    # text = 她喜欢上海市。
    1 她 PRON PRP 2 Entity=(e1-person-1)|SpaceAfter=No
    1.1 _ PRON _ _ Entity=(e1-person-1)
    2 喜欢 VERB VV 0 SpaceAfter=No
    3 上海 PROPN NNP 4 Bridge=e1<e2|Entity=(e2-place-2|SpaceAfter=No
    4 市 PART SFN 2 Entity=e2)|SpaceAfter=No
    5 。 PUNCT . 2 _
""")


def udapi_entities(text):
    document = udapi.Document()
    with patch("gc.collect"):  # it collects after every file, which would be most of our time
        document.from_conllu_string(text)
    return document.coref_entities


def udapi_chains(text):
    """The written mentions, which are all that `clusters` has."""

    def written(mention):
        return "".join(word.form for word in mention.words if not word.is_empty())

    return sorted(sorted(filter(None, map(written, entity.mentions))) for entity in udapi_entities(text))


def strings(*names):
    records = formats.read(map(Path, names))
    return sorted(
        sorted(record.document.text[start:end] for start, end in spans)
        for record in records
        for spans in record.chains
    )


def f1(cli, key, response):
    run = cli("score", key, response, "--json")
    assert run.err == ""
    return json.loads(run.out)["conll"]


def test_resolving_conllu_changes_only_its_coreference(cli, write):
    out = cli("resolve", write("a.conllu", SAMPLE)).out

    def others(text):
        rows = [line.rpartition("\t") for line in text.splitlines()]
        return [
            (row[0], [x for x in row[2].split("|") if x[:6] not in ("Entity", "Bridge", "_")]) for row in rows
        ]

    assert others(out) == others(SAMPLE)
    assert udapi_chains(out) == [["上海市", "上海市"], ["她", "林晓雯"]]
    assert [(each.etype, each.mentions[0].head.form) for each in udapi_entities(out)] == [
        ("person", "林晓雯"),
        ("place", "市"),
    ]


def test_text_becomes_conllu_whose_documents_share_no_entity(cli, write):
    text = "林晓雯来到上海。她喜欢New York，也喜欢上海。"
    write("a.jsonl", 2 * (json.dumps({"text": text}) + "\n"))
    assert cli("resolve", "a.jsonl", "-o", "b.conllu").status == 0
    assert cli("resolve", "a.jsonl", "-o", "b.jsonl").status == 0
    written = Path("b.conllu").read_text()
    assert udapi_chains(written) == strings("b.jsonl") != []
    assert "# text = 她喜欢New York，也喜欢上海。" in written
    assert f1(cli, "b.jsonl", "b.conllu") == 1


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace("\t", "  "),
        "\n" + SAMPLE.replace("\n\n", "\n\n \n").rstrip(),
        SAMPLE.replace("# newdoc id = school\n", ""),
    ],
)
def test_conllu_as_people_save_it_gives_the_same_chains(cli, write, saved):
    assert strings(write("a.txt", saved)) == [["上海市", "上海市"], ["她", "林晓雯"]]
    assert cli("resolve", "a.txt", "a.txt", "-o", "b.conllu").status == 0
    assert len(list(formats.read([Path("b.conllu")]))) == 2
    assert strings("b.conllu") == strings("a.txt", "a.txt")


def test_other_field_orders_and_discontinuous_mentions_are_read(write):
    rows = """
        # global.Entity = entity-GRP-infstat
        1 老 ADJ _ 3 Entity=(person-7[1/2]-new)
        2 那 DET _ 3 _
        3 王 PROPN _ 0 Entity=(person-7[2/2]-new)
        4 他 PRON _ 3 Entity=(person-7-old
        5 自己 PRON _ 4 Entity=7)
    """
    assert strings(write("a.conllu", table(rows))) == [["他自己", "老那王"]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Entity=e2)|", "", "a.conllu:8: unbalanced brackets"),
        ("Entity=(e2-place-2|", "", "a.conllu:9: unbalanced brackets"),
        ("(e1-person-1)", "e1", "a.conllu:6: 'Entity=e1' is not CorefUD"),
        ("\t来到\t来到", "\t来到", "a.conllu:7: CoNLL-U has 10 columns"),
        ("\n\n", "\n", "a.conllu:13: word 6 should come here"),
    ],
)
def test_faulty_conllu_is_located_and_nothing_is_written(cli, write, old, new, message):
    run = cli("convert", write("a.conllu", SAMPLE.replace(old, new, 1)), "-o", "b.jsonl")
    assert run.status == 1
    assert message in run.err
    assert not Path("b.jsonl").exists()


E2E = {
    "doc_key": "nw/daily_3",
    "sentences": [["林晓雯", "来到", "上海", "。"], [], ["她", " ", "喜欢", "这座", "城市", "。"]],
    "speakers": [["-"] * 4, [], ["-"] * 6],
    "clusters": [[[0, 0], [4, 4]], [[2, 2], [7, 8]]],
    "ner": [1, 2],
}


@pytest.mark.parametrize("name", ["a.jsonlines", "a.jsonl", "a.e2e.jsonl", "a"])
def test_e2e_is_recognised_and_keeps_its_fields(cli, write, name):
    record = json.loads(cli("resolve", write(name, json.dumps(E2E | {"clusters": []}))).out)
    assert record["clusters"][0] == [[0, 0], [4, 4]]
    assert record | {"clusters": E2E["clusters"]} == E2E


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"clusters": [[[0, 10]]]}, "not a span of the 10 words"),
        ({"speakers": [["-"]]}, "one name for each word"),
        ({"sentences": ["林晓雯来了"]}, "a list of lists of words"),
    ],
)
def test_faulty_e2e_is_located(cli, write, change, message):
    run = cli("convert", write("a.jsonlines", "\n" + json.dumps(E2E | change)))
    assert run.status == 1
    assert "a.jsonlines:2:" in run.err
    assert message in run.err


def test_every_format_converts_to_and_scores_against_every_other(cli, conll_file):
    for name in FILES:
        assert cli("convert", conll_file, "-o", name).status == 0
    for source, target in permutations(FILES, 2):
        assert cli("convert", source, "-o", f"b{target}").status == 0
        assert strings(f"b{target}") == strings(conll_file)
        assert f1(cli, source, f"b{target}") == 1
    for name in FILES:
        assert cli("resolve", name, "-o", f"out{name}").status == 0
        assert f1(cli, conll_file, f"out{name}") > 0.6


def test_a_corpus_as_json_lines_is_only_text_and_chains(cli, conll_file):
    run = cli("convert", conll_file)
    assert list(json.loads(run.out.splitlines()[0])) == ["id", "text", "convention", "clusters"]
    assert run.err.endswith("lacks: names; tags; the genre; trees; word boundaries\n")


def test_a_document_without_chains_keeps_its_corpus_convention_as_json(cli, write):
    write("bare.conll", "#begin document (a); part 000\na 0 0 下雨 VV * -\n#end document\n")
    assert json.loads(cli("convert", "bare.conll").out)["convention"] == "ontonotes"


def test_convert_says_what_is_lost_and_nothing_if_nothing_is(cli, write):
    write("a.conllu", SAMPLE)
    assert cli("convert", "a.conllu", "--to", "conllu")[1:] == (SAMPLE, "")
    lost = cli("convert", "a.conllu", "--to", "e2e").err
    assert all(each in lost for each in ("dependencies", "empty nodes", "comments", "tags"))
    assert "chains" not in lost
    run = cli("convert", "a.conllu", "--to", "segmented")
    assert run.out == "林晓雯 来到 上海市 。\n她 喜欢 上海市 。\n"
    assert "chains" in run.err
    write("b.jsonlines", json.dumps(E2E | {"clusters": [[[0, 0], [2, 4]]]}))
    lost = cli("convert", "b.jsonlines", "--to", "conllu").err
    assert "mentions that cross a sentence" in lost
    assert "other fields" in lost


@pytest.mark.parametrize("format_name", ["conll", "conllu", "jsonl", "e2e"])
def test_a_corpus_in_any_format_trains_and_its_records_can_be_sent_to_workers(cli, conll_file, format_name):
    cli("convert", conll_file, "--to", format_name, "-o", "corpus")
    record = next(formats.read([Path("corpus")]))
    assert pickle.loads(pickle.dumps(record)).chains == record.chains != []
    assert cli("train", "corpus", "-c", "paper", "-o", "model").status == 0


@st.composite
def e2e_records(draw):
    word = st.text("甲乙a1#_(|=-。", min_size=1, max_size=2)
    sentences = draw(st.lists(st.lists(word, min_size=1, max_size=5), min_size=1, max_size=3))
    spans, first = [], 0
    for words in sentences:
        spans += [(first + s, first + e) for s in range(len(words)) for e in range(s, len(words))]
        first += len(words)
    chains = [[], [], []]
    for start, end in draw(st.lists(st.sampled_from(spans), unique=True, max_size=8)):
        chain = draw(st.sampled_from(chains))
        # Brackets cannot tell apart two mentions of one entity that cross.
        if not any(s < start <= e < end or start < s <= end < e for s, e in chain):
            chain.append([start, end])
    return {"doc_key": "d", "sentences": sentences, "clusters": list(filter(None, chains))}


@given(e2e_records(), st.permutations(["conll", "conllu"]))
def test_words_and_chains_survive_a_round_trip(record, route):
    text, source = json.dumps(record), "e2e"
    words = [word for words in record["sentences"] for word in words]
    for target in (*route, "e2e"):
        text = Converter(target)(next(formats.READERS[source](io.StringIO(text), "x")), source)
        source = target
        if target == "conllu":
            expected = [sorted("".join(words[s : e + 1]) for s, e in spans) for spans in record["clusters"]]
            assert udapi_chains(text) == sorted(expected)
    back = json.loads(text)
    assert back["sentences"] == record["sentences"]
    assert sorted(map(sorted, back["clusters"])) == sorted(map(sorted, record["clusters"]))


def test_real_treebanks_pass_through_and_udapi_reads_our_chains(cli, shared):
    path = next((shared / "data/gcdt").rglob("*.conllu.gz"))
    assert cli("resolve", path, "-o", "a.conllu").status == 0
    ours = [["".join(text.split()) for text in chain] for chain in strings("a.conllu")]
    assert udapi_chains(Path("a.conllu").read_text()) == sorted(map(sorted, ours)) != []


def test_a_response_is_scored_by_its_predicted_clusters(cli, write):
    write("key", json.dumps(E2E))
    write("response", json.dumps(E2E | {"predicted_clusters": []}))
    assert json.loads(cli("score", "key", "response", "--from", "e2e", "--json").out)["conll"] == 0
    assert "predicted_clusters" not in cli("resolve", "response").out


@pytest.mark.parametrize("name", FILES)
def test_empty_and_awkward_documents_keep_their_places(cli, write, name):
    texts = ["", "# 他说 \t 他\r\n（来）了😀", " \n", "甲。\u2028乙"]
    chains = [[], [[[2, 3], [7, 8]]], [], []]
    records = [{"id": f"d {n}", "text": text, "clusters": chains[n]} for n, text in enumerate(texts)]
    write("in.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    assert cli("convert", "in.jsonl", "-o", name).status == 0
    assert strings(name) == [["他", "他"]]
    assert f1(cli, "in.jsonl", name) == 1
    for source in ("in.jsonl", name):
        assert cli("resolve", source, "-o", f"out{name}").status == 0
        written = [record.document.text for record in formats.read([Path(f"out{name}")])]
        assert ["".join(text.split()) for text in written] == ["".join(text.split()) for text in texts]


def test_a_conll_speaker_may_have_spaces_in_their_name(cli, write):
    rows = [
        f"d 0 {n} {word} na na na na na Paul the Wine Guy na na -"
        for n, word in enumerate(["我", "说", "我"])
    ]
    path = write("a.conll", "\n".join(["#begin document (d); part 000", *rows, "", "#end document", ""]))
    assert next(formats.read([path])).document.speakers == ["Paul the Wine Guy"]
    assert cli("resolve", path).out.count("Paul the Wine Guy na na (0)") == 2
