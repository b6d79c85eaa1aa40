"""Tables, arrays, folders and other files as users have them."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from corpus import corpus

from hansieve import formats

FIRST, SECOND = "王磊来了，他很高兴。", "他走了。"
PAPER = ("-c", "paper")


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def texts(run, field="text"):
    return [record[field] for record in records(run.out)]


ROWS = [{"id": "1", "content": FIRST}, {"id": "2", "content": SECOND}]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", f"id,content\n1,{FIRST}\n2,{SECOND}\n"),
        ("t.csv", f'\ufeff\r\n"id";"content"\r\n1;"{FIRST}"\r\n;\r\n2;{SECOND}'),
        ("t.csv", f'id, content\n1, "{FIRST}"\n2, {SECOND}\n'),
        ("t.tsv", f"id\tcontent\n1\t{FIRST}\n2\t{SECOND}\n"),
        ("t.json", json.dumps(ROWS)),
        ("t.json", json.dumps(ROWS, indent=2, ensure_ascii=False)),
        ("t.jsonl", "\n".join(map(json.dumps, ROWS))),
    ],
)
def test_a_row_or_element_is_a_document(cli, write, name, content):
    for source in (write(name, content), "-"):
        run = cli("rewrite", source, "--text-field", "content", "--min-confidence", 0, *PAPER, stdin=content)
        assert [{key: record[key] for key in ("id", "content")} for record in records(run.out)] == ROWS
        assert texts(run, "rewritten") == [FIRST.replace("他", "王磊"), SECOND]
    run = cli("resolve", name, *PAPER)
    assert run.status != 0
    assert "content" in run.err and "--text-field" in run.err
    assert texts(cli("convert", name, "--text-field", "content")) == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (json.dumps([FIRST, "\ud83d"]), [FIRST, "\ud83d"]),
        (json.dumps({"text": FIRST}, indent=1), [FIRST]),
        ("[]", []),
        ("[1] 王磊来了。", ["[1] 王磊来了。"]),
        ("[图片]\n王磊来了。", ["[图片]\n王磊来了。"]),
    ],
)
def test_json_is_told_from_prose(cli, content, expected):
    assert texts(cli("resolve", "-", *PAPER, stdin=content)) == expected


def test_a_header_may_be_in_capitals(cli, write):
    assert texts(cli("resolve", write("t.csv", f"ID,TEXT\n1,{FIRST}\n"), *PAPER), "TEXT") == [FIRST]


def test_bad_rows_and_elements_are_located(cli, write):
    run = cli("resolve", write("t.csv", 'id,text\n1,"甲,\n乙"\n2,丙,丁\n3,戊\n'), *PAPER)
    assert (run.status, texts(run)) == (3, ["甲,\n乙", "戊"])
    assert "t.csv:4: this row has 3 cells" in run.err
    assert "t.csv:2: not valid CSV" in cli("resolve", write("t.csv", 'text\n"甲\n乙\n'), *PAPER).err
    assert "same name" in cli("resolve", write("t.csv", "text,a,a\n甲,1,2\n"), *PAPER).err
    assert "t.json: element 2: " in cli("resolve", write("t.json", '[{"text": ""}, 5]'), *PAPER).err
    assert "t.json:3: not valid JSON" in cli("resolve", write("t.json", '[\n{"text": ""}\n{}]'), *PAPER).err


def test_a_folder_gives_relative_ids_and_names_what_it_skips(cli, write):
    names = ["2023/01.txt", "2024/01.txt", "a.htm", "b.html", "c.markdown", "d.md", "e"]
    for name in [*names, "f.docx", ".git/HEAD"]:
        write(f"book/{name}", FIRST)
    run = cli("resolve", "book", *PAPER)
    assert (run.status, texts(run, "id")) == (0, names)
    assert run.err == "hansieve: warning: skipped 1 file of other kinds: book/f.docx\n"
    assert texts(cli("resolve", "book/2023", "book/2024/01.txt", *PAPER), "id") == names[:2]


def test_a_corpus_does_not_take_in_its_readme(cli, write):
    write("corpus/README.md", FIRST)
    write("corpus/a.conll", corpus(1))
    run = cli("resolve", "corpus", *PAPER)
    assert run.out == cli("resolve", "corpus/a.conll", *PAPER).out
    assert "README.md" in run.err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.txt", FIRST.encode("gbk")),
        ("b", b"%PDF-1.7"),
        ("b.conll", corpus(1).replace("AS\t*\t", "AS\t", 1)),
    ],
)
def test_a_bad_file_in_a_folder_costs_only_itself(cli, write, name, content):
    write("book/a.txt", FIRST)
    write("book/c.txt", SECOND)
    write(f"book/{name}", content)
    run = cli("resolve", "book", "-o", "out.jsonl", *PAPER)
    assert f"book/{name}" in run.err
    assert run.status == 3
    assert [record["text"] for record in records(Path("out.jsonl").read_text())] == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.docx", b"PK\x03\x04\x14\x00", "Word"),
        ("a.pdf", b"%PDF-1.4\n1 0 obj\n", "PDF"),
        ("a.rtf", rb"{\rtf1\ansi \u29579?}", "RTF"),
        ("a.jsonl", gzip.compress(b'{"text": ""}', mtime=0), "gzip"),
    ],
)
def test_what_is_not_text_is_named(cli, write, name, content, kind):
    for source in (write(name, content), "-"):
        run = cli("resolve", source, *PAPER, stdin=content)
        assert (run.status, run.out) == (1, "")
        assert kind in run.err and "--encoding" not in run.err


def test_word_pieces_are_refused(cli):
    line = json.dumps({"doc_key": "nw", "sentences": [["[CLS]", "他", "[SEP]"]]})
    run = cli("resolve", "-", *PAPER, stdin=line)
    assert run.out == ""
    assert "<stdin>:1:" in run.err and "[CLS]" in run.err


@pytest.mark.parametrize("command", [("convert",), ("resolve", *PAPER)])
def test_documents_of_one_name_get_distinct_names(cli, write, command):
    line = {"doc_key": "nw", "sentences": [["王磊", "说", "王磊"]], "clusters": [[[0, 0], [2, 2]]]}
    write("a.jsonlines", 3 * (json.dumps(line) + "\n"))
    for name, written in (
        ("b.conll", "#begin document ({}); part 000\n"),
        ("b.conllu", "# newdoc id = {}\n"),
    ):
        assert cli(*command, "a.jsonlines", "-o", name).status == 0
        assert all(written.format(key) in Path(name).read_text() for key in ("nw", "nw~2", "nw~3"))
        assert json.loads(cli("score", "a.jsonlines", name, "--json").out)["conll"] == 1


def conll(*sentences):
    lines = [
        "".join(f"d\t0\t{n}\t王\tNR\t{cell}\n" for n, cell in enumerate(cells)) + "\n" for cells in sentences
    ]
    return f"#begin document (d); part 000\n{''.join(lines)}#end document\n"


@pytest.mark.parametrize(
    "cells",
    [
        (["(1", "1", "1)", "-"], ["-"], ["(1)"]),
        (["(1", "", "1)", ""], [""], ["(1)"]),
        (["(1\t", "-\t", "1)\t", "-\t"], ["-\t"], ["(1)\t"]),
    ],
    ids=["bare ids", "empty cells", "stray tabs"],
)
def test_last_columns_that_the_reference_scorer_accepts(cli, write, cells):
    (record,) = formats.read([write("a.conll", conll(*cells))])
    assert record.word_chains == [[(0, 3), (5, 6)]]
    rows = [line.split() for line in cli("resolve", "a.conll", *PAPER).out.splitlines() if line[:1] == "d"]
    assert [row[3:-1] for row in rows] == [["王", "NR"]] * 6


def test_a_bare_id_outside_a_mention_is_refused(cli, write):
    assert "a.conll:2: '1' is not" in cli("convert", write("a.conll", conll(["1", "-"]))).err


@pytest.mark.parametrize(
    ("name", "opening"), [("a.conll", "#begin document (d)\n"), ("a.conllu", ""), ("a.json", "[\n")]
)
def test_a_document_of_very_wide_lines_is_refused(cli, write, name, opening):
    content = gzip.compress(opening.encode()) + gzip.compress(b"ab " * 400_000 + b"\n") * 2_000
    assert "at most 100,000,000 characters" in cli("resolve", write(f"{name}.gz", content), *PAPER).err


def test_too_many_columns_are_refused(cli, write):
    assert "at most 1,000 columns" in cli("resolve", write("a.conll", conll(["ab " * 2_000])), *PAPER).err


def test_output_is_utf8_whatever_the_locale(conll_file):
    for arguments, expected in ((["score", conll_file, conll_file], "B³"), (["explain", "--help"], "usage")):
        command = [sys.executable, "-m", "hansieve", *arguments]
        run = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "gbk"})
        assert (run.returncode, expected in run.stdout.decode()) == (0, True)
