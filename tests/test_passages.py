"""Chunks that stand alone, and a chat's last turn. The cases are plain, so that any good model gets them."""

import json
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hansieve
from hansieve import Edit, HansieveError, Passage, rewrite_last_turn, standalone

FIRST, SECOND = "林晓雯是一位校长。", "她工作了二十年。她很喜欢学生。"
NAMED = "林晓雯工作了二十年。她很喜欢学生。"
TEXT = f"{FIRST}\n\n{SECOND}\n"
CHAT = [
    {"role": "user", "content": "鲁迅是谁？"},
    {"role": "assistant", "content": "鲁迅是中国现代作家。他写了很多小说。"},
    {"role": "user", "content": "他是哪里人？"},
]
TYPED = "用户：鲁迅是谁？\n助手：鲁迅是中国现代作家。他写了很多小说。\n用户：他是哪里人？"


def texts(passages):
    return [passage.text for passage in passages]


def spans(passages):
    return [(passage.start, passage.end) for passage in passages]


def test_each_unit_names_an_entity_once(fast):
    result = fast(TEXT)
    first, second = standalone(result)
    assert (first.text, first.edits) == (FIRST, ())
    assert (second.text, TEXT[second.start : second.end]) == (NAMED, SECOND)
    assert [edit[:3] for edit in second.edits] == [(11, 12, "林晓雯")]
    assert [entity.name for entity in second.entities] == ["林晓雯"]
    assert texts(standalone(result, "sentence")) == [FIRST, "林晓雯工作了二十年。", "林晓雯很喜欢学生。"]
    assert hansieve.edits(result, standalone="paragraph") == list(second.edits)
    assert texts(standalone(result, min_confidence=1)) == [FIRST, SECOND]


def test_a_unit_that_has_the_name_is_left_alone(fast):
    assert texts(standalone(fast("张伟说他明天来。"), "sentence")) == ["张伟说他明天来。"]


def test_a_dropped_subject_is_written_in(fast):
    _, passage = standalone(fast("张伟走进教室，放下书包。"), ["张伟走进教室，", "放下书包。"])
    assert (passage.text, passage.entities[0].name) == ("张伟放下书包。", "张伟")
    assert (passage.original_span(0, 2), passage.original_span(1, 4)) == ((7, 7), (7, 9))


def test_a_name_does_not_break_into_a_sentence_that_has_its_subject(fast):
    result = fast("我叫赵敏。我每天很早起床，然后去医院上班。")
    assert [each.name for each in result.dropped] == ["赵敏"]
    assert standalone(result, "sentence", min_confidence=0)[1].edits == ()


def test_chunks_may_overlap_and_be_spans_or_strings(fast):
    places = [(0, 19), (11, 27), (19, 26)]
    found = standalone(fast(TEXT), places)
    assert texts(found) == [TEXT[:19], NAMED + "\n", "林晓雯很喜欢学生。"]
    assert standalone(fast(TEXT), (TEXT[start:end] for start, end in places)) == found


@pytest.mark.parametrize(
    ("text", "chunks", "expected"),
    [
        ("好。" * 4, ["好。好。"] * 2, [(0, 4), (4, 8)]),
        ("好。# 二\n好。", ["好。", "好。"], [(0, 2), (6, 8)]),
        ("甲来。\n\n\n\n乙走。 ", ["甲来。  \n乙走。"], [(0, 10)]),
        (
            "甲来。乙走。丙到。",
            ["甲来。乙走。", "乙走。", "丙到。", "甲来。"],
            [(0, 6), (3, 6), (6, 9), (0, 3)],
        ),
        ("甲来。\n 乙走。", ["甲来。", "", "\n", " 乙走。"], [(0, 3), (3, 3), (3, 4), (4, 8)]),
        ("", [""], [(0, 0)]),
    ],
)
def test_strings_are_found_as_splitters_leave_them(fast, text, chunks, expected):
    assert spans(standalone(fast(text), chunks)) == expected


@given(st.text("好。 \n", max_size=20), st.lists(st.integers(0, 20)))
def test_a_text_cut_into_strings_is_put_together_again(fast, text, cuts):
    places = list(pairwise(sorted({0, len(text), *(cut for cut in cuts if cut < len(text))})))
    assert spans(standalone(fast(text), [text[start:end] for start, end in places])) == places


@pytest.mark.parametrize(
    ("units", "message"),
    [
        ("sentences", "did you mean 'sentence'"),
        (["别的话"], "'别的话' is not in the text"),
        ([(5, 99)], "not a span of this text of 27 characters"),
        ((0, 5), r"a string or a \(start, end\), and not 0"),
        ([(0.0, 5)], r"a string or a \(start, end\)"),
    ],
)
def test_faulty_units_are_refused(fast, units, message):
    with pytest.raises(HansieveError, match=message):
        standalone(fast(TEXT), units)


@given(st.integers(0, 5), st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), max_size=6))
def test_original_span_covers_just_what_each_character_came_from(start, pieces):
    """A piece is so many original characters, and the length of the name written for them, if any."""
    origins, edits, end = [], [], start
    for length, written in pieces:
        if written:
            edits.append(Edit(end, end + length, "名" * written, 1))
        origins += [(end, end + length)] * written or [(at, at + 1) for at in range(end, end + length)]
        end += length
    passage = Passage("字" * len(origins), start, end, (), tuple(edits))
    for first in range(len(origins) + 1):
        low, high = passage.original_span(first, first)
        assert start <= low <= high <= end
        for last in range(first, len(origins)):
            assert passage.original_span(first, last + 1) == (origins[first][0], origins[last][1])
    with pytest.raises(HansieveError, match="not a span of this passage"):
        passage.original_span(0, len(origins) + 1)


def test_the_command_keeps_markup_and_mirrors_a_folder(cli, write):
    write("notes/a/b.md", f"# 简介\n\n{TEXT}")
    assert cli("rewrite", "notes", "--standalone", "paragraph", "-o", "out/").status == 0
    assert Path("out/a/b.md").read_text() == f"# 简介\n\n{FIRST}\n\n{NAMED}\n"


def test_a_chat_gives_the_same_last_turn_however_it_comes(cli, fast):
    assert rewrite_last_turn(CHAT) == rewrite_last_turn(tuple(CHAT), fast) == "鲁迅是哪里人？"
    assert cli("rewrite", "-", stdin=TYPED).out.splitlines()[-1] == "用户：鲁迅是哪里人？"
    record = json.loads(cli("rewrite", "-", stdin=json.dumps({"id": 1, "messages": CHAT})).out)
    assert (record["messages"], record["transcript"], record["rewritten"]) == (CHAT, TYPED, "鲁迅是哪里人？")
    assert [(each["start"], each["replacement"]) for each in record["edits"]] == [(len(TYPED) - 6, "鲁迅")]
    resolved = json.loads(cli("resolve", "-", stdin=json.dumps({"messages": CHAT})).out)
    assert resolved["clusters"] == [list(map(list, chain)) for chain in fast(TYPED).clusters]


def test_a_chat_may_have_parts_tool_calls_and_a_system_prompt():
    parts = [{"type": "image_url", "image_url": {}}, {"type": "text", "text": "他是哪里人？"}]
    call = {"role": "assistant", "content": None, "tool_calls": []}
    chat = [{"role": "system", "content": "请简短回答。"}, CHAT[0], call, CHAT[1]]
    assert rewrite_last_turn([*chat, {"role": "User", "content": parts}]) == "鲁迅是哪里人？"


@pytest.mark.parametrize("content", ["他是哪里人？", "", " 谢谢！\r\n\n再见 "])
def test_a_turn_with_nothing_to_take_comes_back_as_it_was(content):
    assert rewrite_last_turn([{"role": "user", "content": content}]) == content


def test_a_last_turn_follows_the_word_lists_of_its_config(write):
    config = write("a.yaml", "extends: fast\nlists: {replaced_pronouns: [它]}")
    assert rewrite_last_turn(CHAT, config) == "他是哪里人？"


@pytest.mark.parametrize("messages", [[], "你好", CHAT[0], ["你好"], [{"role": "user", "content": 5}], None])
def test_a_faulty_chat_is_refused_and_costs_only_its_record(cli, write, messages):
    with pytest.raises(HansieveError, match='"role": "user"'):
        rewrite_last_turn(messages)
    lines = [json.dumps({"messages": each}) + "\n" for each in (messages, CHAT)]
    run = cli("rewrite", write("a.jsonl", "".join(lines)))
    assert (run.status, json.loads(run.out)["rewritten"]) == (3, "鲁迅是哪里人？")
    assert "a.jsonl:1: a " in run.err
