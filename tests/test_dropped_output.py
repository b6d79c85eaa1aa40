"""Dropped subjects in brackets and in CoNLL-U. Results are built by hand where the model is not the point."""

import json
import re
from pathlib import Path

import pytest
import udapi
from test_formats import strings, table, udapi_entities

from hansieve import Dropped, Entity, Mention, Result, formats
from hansieve.formats.terminal import render

PLAIN = "张伟走进教室，放下书包。"


def entity(text, *spans):
    mentions = tuple(Mention(start, end, text[start:end], "name") for start, end in spans)
    return Entity(mentions[0].text, "PERSON", mentions, 1)


def dropped(at, owner):
    return Dropped(at, owner.name, owner.mentions[0][:2], "sieve", "rule", 0.9, 0.9, False, owner)


def nodes_of(text):
    return [
        [[str(word.ord) for word in mention.words] for mention in each.mentions]
        for each in udapi_entities(text)
    ]


def test_brackets_show_a_dropped_subject_and_its_one_written_mention(cli):
    lines = cli("resolve", "-", "--to", "brackets", stdin=PLAIN).out.splitlines()
    assert lines[:4] == ["[张伟]1走进教室，[∅]1放下书包。", "", "  1 张伟 PERSON", "      张伟 0-2"]
    assert re.fullmatch(r"      ∅ 7 → 张伟  \w+\.\w+ [01]\.\d\d", lines[4])
    assert not any(lines[5:])


def test_written_entities_keep_their_numbers_and_brackets_nest(fast):
    text = "张伟来了，李娜，见李娜。"
    once, twice = entity(text, (0, 2)), entity(text, (5, 7), (9, 11))
    result = Result(fast(text).document, (twice,), (dropped(5, once), dropped(8, twice)))
    shown = render(result, colour=False)
    assert shown.startswith("[张伟]2来了，[∅]2[李娜]1，[∅]1见[李娜]1。\n")
    assert re.findall(r"^ {6}(\S+ \S+)", shown, re.M)[:3] == ["李娜 5-7", "∅ 8", "李娜 9-11"]
    assert re.sub(r"\x1b\[\d+m", "", render(result, colour=True)) == shown


def test_conllu_has_an_empty_node_which_udapi_and_we_read_back(cli, write):
    assert cli("resolve", write("a.txt", PLAIN), "-o", "a.conllu")[::2] == (0, "")
    written = Path("a.conllu").read_text()
    ((name, gap),) = [each.mentions for each in udapi_entities(written)]
    assert (name.head.form, gap.head.is_empty(), gap.head.upos) == ("张伟", True, "PRON")
    assert gap.head.root.descendants[int(gap.head.ord) - 1].form == "，"
    assert strings("a.conllu") == [["张伟"]]
    assert cli("resolve", "a.conllu").out.count("\t_\t_\tPRON") == 1
    assert json.loads(cli("resolve", "a.conllu", "--to", "jsonl").out)["dropped"][0]["at"] == 7


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_empty_nodes_take_their_places_among_the_files_own(write, newline):
    given = table("""
        # newdoc
        # sent_id = 1
        1 甲 PROPN _ 0 _
        2 来 VERB _ 1 _
        2.1 _ VERB _ _ _
        3 走 VERB _ 4 _
        4 乙 PROPN _ 1 _

        # sent_id = 2
        1-2 去了 _ _ _ _
        1 去 VERB _ 0 _
        2 了 AUX _ 1 _
        2.1 _ PRON _ _ Entity=(old--1)
        3 见 VERB _ 1 _
        4 乙 PROPN _ 3 _
    """)
    record = next(formats.read([write("a.conllu", given.replace("\n", newline))]))
    text = record.document.text
    assert text == "甲来走乙\n去了见乙"
    first, second = entity(text, (0, 1)), entity(text, (1, 4), (8, 9))
    result = Result(record.document, (second,), tuple(dropped(at, first) for at in (2, 5, 7)))
    written = formats.WRITERS["conllu"](record, result)
    assert written.count("\n") == written.count(newline)
    written = written.replace(newline, "\n")
    ids = " ".join(re.findall(r"^(\S+)\t", written, re.M))
    assert ids == "1 2 2.1 2.2 3 4 0.1 1-2 1 2 2.1 3 4"
    assert nodes_of(written) == [[["1"], ["2.2"], ["0.1"], ["2.1"]], [["2", "2.1", "2.2", "3", "4"], ["4"]]]
    assert udapi_entities(written)[1].mentions[0].head.form == "乙"

    document = udapi.Document()
    document.from_conllu_string(written)
    assert nodes_of(document.to_conllu_string()) == nodes_of(written)
    again = next(formats.read([write("b.conllu", written)]))
    assert again.heads[1, 4] == (3, 4)
    assert formats.WRITERS["conllu"](again, result) == written
