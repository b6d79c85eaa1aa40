import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

import hansieve
from hansieve.formats.terminal import render

TEACHER = "林晓雯是这所学校的校长，她在这里工作了二十年。"
STORY = (ROOT / "data/story.txt").read_text(encoding="utf-8")


def together(result, *texts):
    return any(set(texts) <= set(entity) for entity in result.clusters_strings)


def test_the_api():
    (entity, *_) = hansieve.resolve(TEACHER).entities
    first, second = entity.mentions
    assert (entity.name, entity.type, first.antecedent) == ("林晓雯", "PERSON", None)
    assert (second.text, second.start, second.end, second.antecedent) == ("她", 12, 13, (0, 3))
    assert second.sieve and second.rule and 0.5 < second.confidence <= 1
    assert repr(entity) == "Entity('林晓雯': 林晓雯, 她)"


@pytest.mark.parametrize("preset", ["paper", "fast"])
def test_json_lines_keep_their_fields(cli, preset):
    run = cli("resolve", "-", "-c", preset, stdin=json.dumps({"url": [1], "text": TEACHER}) + "\n\n")
    record = json.loads(run.out)
    assert record["url"] == [1]
    assert record["clusters"][0] == [[0, 3], [12, 13]]
    assert record["clusters_strings"][0] == ["林晓雯", "她"]
    assert record["entities"][0]["mentions"][1].keys() >= {"antecedent", "rule", "confidence"}


def test_resolving_needs_no_training_library():
    script = "import sys, hansieve; hansieve.resolve('他说他来'); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert not {"torch", "transformers", "scipy", "sklearn", "spacy", "stanza"} & set(modules.split())


def test_other_encodings_need_the_option(cli, write):
    path = write("a.txt", TEACHER.encode("gbk"))
    assert "--encoding" in cli("resolve", path).err
    assert json.loads(cli("resolve", path, "--encoding", "gbk").out)["text"] == TEACHER


@pytest.mark.parametrize(
    "typed",
    [
        STORY.replace("\n", "\r\n"),
        "　　" + STORY.replace("\n", "\n\n　　"),
        STORY.translate(str.maketrans("，。：“”", ',.:""')),
        STORY.translate(str.maketrans("晓学长这远总时里谢请来郑", "曉學長這遠總時裡謝請來鄭")),
        "\n".join(STORY.replace("\n", "")[start : start + 14] for start in range(0, len(STORY), 14)),
    ],
    ids=["crlf", "indents", "ascii", "traditional", "wrapped"],
)
def test_text_as_people_type_it(fast, typed):
    def visible(result):
        def before(offset):
            return len("".join(result.text[:offset].split()))

        return [[(before(start), before(end)) for start, end in spans] for spans in result.clusters]

    assert len(fast(STORY).entities) >= 3
    assert visible(fast(typed)) == visible(fast(STORY))


def test_offsets_count_code_points(fast):
    assert [(2, 5), (14, 15)] in fast("😀 " + TEACHER).clusters


def test_speakers_at_the_start_of_a_line(fast):
    result = fast("周平：你去哪里？\n吴娟：我去学校，你呢？\n周平：我回家。")
    assert result.clusters_strings == [["周平", "你", "周平", "我"], ["你", "吴娟", "我"]]


@pytest.mark.parametrize(
    ("text", "one", "other", "expected"),
    [
        ("南京大学公布了名单。南大的老师很高兴。", "南京大学", "南大", True),
        ("徐建华到了苏州。徐先生要开会。", "徐建华", "徐先生", True),
        ("“我很累。”孙强说。", "我", "孙强", True),
        ("旧机器坏了，新机器还能用。", "旧机器", "新机器", False),
        ("德国政府表示反对，英国政府表示支持。", "德国政府", "英国政府", False),
        ("马克和莉莉辞职了。马克和莉莉都很失望。马克说他不会回来。", "马克和莉莉", "他", False),
        ("王军写了信，王海回了信。", "王军", "王海", False),
    ],
)
def test_what_a_reader_expects(fast, ontonotes, text, one, other, expected):
    assert together(ontonotes(text), one, other) == expected
    assert together(fast(text), one, other) == expected


def test_a_name_is_joined_across_many_passages(fast):
    result = fast(TEACHER + "雨下了一夜，路上没有行人。" * 600 + "林晓雯回到了家。")
    assert any(
        entity.mentions[0].start == 0 and entity.mentions[-1].start > 7000 for entity in result.entities
    )


def test_min_confidence_cuts_exactly_the_weaker_links(cli):
    def confidences(*options):
        entities = json.loads(cli("resolve", "-", *options, stdin=STORY).out)["entities"]
        return sorted(m["confidence"] for entity in entities for m in entity["mentions"] if m["rule"])

    everything = confidences()
    middle = (everything[0] + everything[-1]) / 2
    assert (
        confidences("--min-confidence", middle)
        == [each for each in everything if each >= middle]
        != everything
    )


def test_streaming_is_lazy_and_threads_agree(fast):
    assert len(list(islice(fast(TEACHER for _ in count()), 2))) == 2
    texts = [TEACHER, STORY] * 4
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(hansieve.Resolver(), texts)) == list(fast(texts))


def test_the_terminal_view_disarms_control_characters(fast):
    shown = render(fast("\x1b[2J" + TEACHER), colour=True)
    assert "\x1b[2J" not in shown
    assert "\\x1b[2J" in shown
    assert "[林晓雯]1是" in render(fast(TEACHER), colour=False)


def test_text_to_conll_reads_back(cli, write):
    write("story.txt", STORY)
    cli("resolve", "story.txt", "-o", "story.conll")
    again = json.loads(cli("resolve", "story.conll", "--to", "jsonl").out)
    assert again["text"].replace("\n", "") == STORY.replace("\n", "")
    assert again["entities"][0]["name"] == "林晓雯"


PIECES = [
    *'他她我你它其的说和是，。“”："\n\r \u3000\u200b😀a1·',
    "王磊",
    "北京",
    "公司",
    "该",
    "自己",
    "先生",
    "\ud83d",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.booleans())
def test_any_text_gives_well_formed_entities(fast, paper, text, use_paper):
    result = (paper if use_paper else fast)(text)
    spans = [span for spans in result.clusters for span in spans]
    assert len(spans) == len(set(spans))
    for entity, own in zip(result.entities, result.clusters, strict=True):
        assert len(own) == len({end for _, end in own}) > 1
        assert [mention.antecedent in own for mention in entity.mentions] == [False] + [True] * (len(own) - 1)
        assert all(text[m.start : m.end] == m.text == m.text.strip() != "" for m in entity.mentions)
    rewritten = hansieve.rewrite(result)
    assert [rewritten.count(mark) for mark in "\n。"] == [text.count(mark) for mark in "\n。"]
    assert rewritten == text or result.entities
