import gzip
import json
import re

import numpy as np
import pytest
from corpus import corpus, document
from hypothesis import given
from hypothesis import strategies as st

from hansieve import HansieveError
from hansieve.annotate import tetra
from hansieve.formats import brackets, conll

CLEAN = corpus(2)


def without_chains(text):
    return re.sub(r"(?m)^([^#\n].*\t)\S+$", r"\1-", text)


def last_column(text):
    return [line.split()[-1] for line in text.splitlines() if line.strip() and "#" not in line]


@pytest.mark.parametrize("preset", ["paper", "fast"])
def test_only_the_last_column_changes_and_its_content_is_ignored(cli, write, preset):
    outputs = [cli("resolve", "-", "-c", preset, stdin=text).out for text in (CLEAN, without_chains(CLEAN))]
    assert outputs[0] == outputs[1]
    assert without_chains(outputs[0]) == without_chains(CLEAN)
    scores = json.loads(cli("score", write("key.conll", CLEAN), write("out.conll", outputs[0]), "--json").out)
    assert scores["conll"] > 0.75


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\t", "   "),
        CLEAN.replace("\n", " \n"),
        "\n\n" + CLEAN.replace("\n\n", "\n\n\n").rstrip(),
        CLEAN.replace("\n\n#end", "\n#end").replace("#begin document", "# Begin Document"),
        CLEAN.replace("\n\n", "\n\n# a comment\n"),
        CLEAN.lower(),
    ],
)
def test_files_as_people_save_them(cli, saved):
    expected = cli("resolve", "-", "-c", "paper", stdin=CLEAN).out
    assert last_column(cli("resolve", "-", "-c", "paper", stdin=saved).out) == last_column(expected)


def test_folders_and_gzip(cli, write, tmp_path):
    write("in/a.conll.gz", gzip.compress(corpus(1).encode()))
    write("in/deeper/b.v4_gold_conll", corpus(2))
    write("in/picture.png", b"\x89PNG")
    assert cli("resolve", "in", "-c", "paper", "-o", "out.conll.gz").status == 0
    assert gzip.decompress((tmp_path / "out.conll.gz").read_bytes()).count(b"#begin") == 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conll", CLEAN.replace("AS\t*\t", "AS\t", 1), r"a.conll:4: ragged columns"),
        ("a.conll", CLEAN.replace("(NP*))", "(NP*)", 1), r"a.conll:6: unbalanced brackets"),
        ("a.conll", CLEAN.replace("AS\t*", "AS\t*)))))", 1), r"a.conll:4: unbalanced brackets"),
        ("a.conll", CLEAN.replace("#end document\n", "", 1), r"a.conll:\d+: missing '#end document'"),
        ("a.conll", CLEAN.split("\n", 1)[1], r"a.conll:1: this line is outside any document"),
        ("a.conll", CLEAN.encode("gbk"), r"a.conll:2: this is not utf-8 text.*--encoding"),
        ("a.conll.gz", gzip.compress(CLEAN.encode())[:-30], r"a.conll.gz:\d+: the gzip data is truncated"),
    ],
    ids=["ragged", "unclosed", "unopened", "no end", "no begin", "gbk", "truncated"],
)
def test_bad_input_is_located_and_costs_no_earlier_output(cli, write, tmp_path, name, content, message):
    earlier = write("out.conll", "earlier")
    run = cli("resolve", write(name, content).name, "-c", "paper", "-o", "out.conll")
    assert run.status == 1
    assert re.search(message, run.err), run.err
    assert earlier.read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == [name, "out.conll"]


def test_a_word_that_looks_like_a_chain_is_hidden_from_the_reference_scorer(cli):
    text = document("a", ["1) CD (TOP(IP(QP*) * -; 好 VA (VP*) * -"]).replace("\t", " ")
    assert cli("resolve", "-", "-c", "paper", stdin=text).out.splitlines()[1].split("\t")[-1] == "-"


@pytest.mark.parametrize("size", [1, 2])
def test_words_without_tags_or_trees_are_kept(cli, size):
    words = list("王磊来了，他很高兴") if size == 1 else ["王磊", "来", "了", "，", "他", "很", "高兴"]
    rows = "".join(
        f"d 0 {number} {word} na na na na na Tom na na na -\n" for number, word in enumerate(words)
    )
    text = f"#begin document (d); part 000\n{rows}\n#end document\n"
    out = cli("resolve", "-", stdin=text).out
    assert [line.split()[:-1] for line in out.splitlines()] == [
        line.split()[:-1] for line in text.splitlines()
    ]
    assert last_column(out) == (
        ["(0", "0)", *"---", "(0)", *"---"] if size == 1 else ["(0)", *"---", "(0)", *"--"]
    )


def test_reannotate_ignores_a_misleading_tree(cli):
    text = document("a", ["王磊 VV (TOP(IP(VP* * -; 说 VV * * -; 他 VV * * -; 很 AD * * -; 累 VA *) * -"])
    assert set(last_column(cli("resolve", "-", "-c", "paper", stdin=text).out)) == {"-"}
    assert last_column(cli("resolve", "-", "-c", "paper", "--reannotate", stdin=text).out)[:3] == [
        "(0)",
        "-",
        "(0)",
    ]


spans = st.tuples(st.integers(0, 7), st.integers(1, 4)).map(lambda pair: (pair[0], sum(pair)))


def nests(chain):
    return not any(a < c < b < d for a, b in chain for c, d in chain)


@given(st.lists(st.sets(spans, min_size=1, max_size=4).filter(nests).map(sorted), max_size=4))
def test_chains_survive_writing_and_reading(chains):
    assert sorted(map(sorted, brackets.read_chains(brackets.write_chains(chains, 12)))) == sorted(chains)


def wrapped(children):
    return st.tuples(st.sampled_from(["NP", "VP", "IP"]), st.lists(children, min_size=1, max_size=3)).map(
        lambda node: f"({node[0]}{' '.join(node[1])})"
    )


@given(wrapped(st.recursive(st.just("*"), wrapped, max_leaves=8)))
def test_trees_survive_brackets_and_tetra_tags(tree):
    bits = f"(TOP{tree})".split()
    trees = brackets.read_trees(bits, [(0, len(bits))])
    assert brackets.write_trees(trees, len(bits)) == bits
    sides = []
    for tags in tetra.tree_tags(trees, len(bits)):
        known = sorted({"L:", "R:", *tags} - {""})
        sides.append(
            tetra.SideChoices.of(np.array([[float(tag == each) for each in known] for tag in tags]), known)
        )
    assert tetra.best_trees(*sides, np.array([0, len(bits)])) == trees


@given(st.integers(0, len(CLEAN)), st.integers(0, 6), st.text("()*|-#\t\n 09", max_size=3))
def test_a_damaged_file_is_read_or_clearly_refused(paper, position, cut, noise):
    lines = (CLEAN[:position] + noise + CLEAN[position + cut :]).splitlines(keepends=True)
    try:
        for record in conll.read(lines, "x"):
            assert conll.write(record, paper(record.document)).count("\n") >= len(record.body)
            assert all(start < end for chain in record.chains for start, end in chain)
    except HansieveError as error:
        assert re.match(r"x:\d+: ", str(error))


def test_one_vast_sentence_is_read_in_pieces(cli):
    bits = ["王磊 NR (TOP(IP(NP*) * -", *["下雨 VV * * -"] * 3000, "李娜 NR (NP*) * -", "说 VV * * -"]
    bits += ["她 PN (NP*) * -", "很 AD * * -", "忙 VA * * -"]
    column = last_column(cli("resolve", "-", stdin=document("a", ["; ".join(bits)])).out)
    assert len(column) == 3007
    assert column[-6] == column[-4] != "-"
