"""What the user knows wins over the models."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hansieve import Document, HansieveError, Resolver, resolve, rewrite

STORY = "宝玉来到潇湘馆，黛玉正在看书。宝二爷道：“我来了。”怡红公子见过甄宝玉，甄宝玉也是个痴人。"
BAOYU = {"贾宝玉": {"type": "PERSON", "gender": "male", "aliases": ["宝玉", "宝二爷", "怡红公子"]}}
NEWS = "林晓雯是青山小学的校长，她在这所学校工作了二十年。林晓雯很感谢郑海，她邀请他明年再来。"


@pytest.fixture(params=["fast", "paper"])
def resolver(request):
    return request.getfixturevalue(request.param)


def together(result, *texts):
    return any(set(texts) <= set(strings) for strings in result.clusters_strings)


def words_of(result):
    return [result.text[start:end] for start, end in result.document.words]


def test_aliases_are_one_entity_by_a_named_rule(resolver):
    assert not together(resolver(STORY), "宝玉", "宝二爷", "怡红公子")
    result = resolver(STORY, {"names": BAOYU, "apart": [["贾宝玉", "甄宝玉"]]})
    entity = result.entities[0]
    assert (entity.name, entity.type) == ("贾宝玉", "PERSON")
    assert [mention.text for mention in entity.mentions] == ["宝玉", "宝二爷", "我", "怡红公子"]
    last = entity.mentions[-1]
    assert (last.sieve, last.rule, last.confidence) == ("knowledge", "same_name", 1)


def test_knowledge_survives_any_confidence_cut_and_either_script():
    result = Resolver(min_confidence=1, knowledge={"names": BAOYU})("寶二爺來了。\n怡紅公子走了。")
    assert result.clusters_strings == [["寶二爺", "怡紅公子"]]


def test_apart_holds_against_the_models(resolver):
    text = "北京大学成立于1898年。北大位于海淀区。"
    assert together(resolver(text), "北京大学", "北大")
    assert not together(resolver(text, {"apart": [["北京大学", "北大"]]}), "北京大学", "北大")


def test_namesakes_are_kept_apart_by_position(resolver):
    text = "张伟是医生。张伟是律师。"
    assert resolver(text, {"names": {"张伟": "PERSON"}}).clusters == [[(0, 2), (6, 8)]]
    assert resolver(text, {"names": {"张伟": "PERSON"}, "apart": [[(0, 2), (6, 8)]]}).clusters == []


@pytest.mark.parametrize(("gender", "right", "wrong"), [("male", "他", "她"), ("female", "她", "他")])
def test_gender_decides_the_pronoun(resolver, gender, right, wrong):
    knowledge = {"names": {"李娜": {"gender": gender}}}
    assert together(resolver(f"李娜访问了成都。{right}很喜欢成都。", knowledge), "李娜", right)
    assert not together(resolver(f"李娜访问了成都。{wrong}很喜欢成都。", knowledge), "李娜", wrong)


def test_a_type_overrules_the_tagger(resolver):
    text = "李宁发布了新产品。他很满意。李宁的股价上涨了。"
    assert together(resolver(text), "李宁", "他")
    result = resolver(text, {"names": {"李宁": "org"}})
    assert (result.entities[0].type, result.clusters_strings[0]) == ("ORG", ["李宁", "李宁"])


def test_a_rewrite_uses_the_users_name(fast):
    result = fast("宝玉回到了家。他很高兴。", {"names": BAOYU})
    assert rewrite(result, 0.3) == "宝玉回到了家。贾宝玉很高兴。"


def test_turns_give_each_speaker_their_own_i(resolver):
    turns = [("王芳", "我昨天见到李强了"), ("李强", "我也在场"), ("王芳", "我知道")]
    result = resolver(Document.from_turns(turns))
    assert result.document.speakers == ["王芳", "李强", "王芳"]
    assert {entity.name: [m.start for m in entity.mentions] for entity in result.entities} == {
        "王芳": [0, 14],
        "李强": [5, 9],
    }


def test_listed_speakers_open_turns_that_the_layout_would_not_take(resolver):
    text = "作者：我先说。\n编辑：我不同意。\n作者：我再想想。"
    assert not any(resolver(text).document.speakers)
    result = resolver(text, {"speakers": ["作者", "编辑"]})
    assert result.document.speakers == ["作者", "编辑", "作者"]
    assert [(3, 4), (20, 21)] in [
        [span for span in spans if text[span[0]] == "我"] for spans in result.clusters
    ]


def test_a_given_span_is_written_rather_than_the_phrase_around_it(resolver):
    text = "该公司总裁郑海说：“我很高兴。”郑海随后离开。"
    assert "该公司总裁郑海" in resolver(text).clusters_strings[0]
    result = resolver(text, {"mentions": [(5, 7, "PER")]})
    assert result.clusters_strings == [["郑海", "我", "郑海"]]


def test_only_the_given_mentions_are_used(resolver):
    spans = [(0, 3), (12, 13), (25, 28)]
    assert resolver(NEWS, {"mentions": spans, "only_mentions": True}).clusters == [spans]


def test_a_latin_name_is_not_found_inside_a_word(fast):
    result = fast("Lisa见到了Li。小李笑了。", {"names": {"Li": {"aliases": ["小李"]}}})
    assert words_of(result)[0] == "Lisa"
    assert together(result, "Li", "小李")


def test_a_call_adds_to_the_resolvers_knowledge_and_leaves_it_unchanged():
    resolver, text = Resolver(knowledge={"names": BAOYU}), "怡红公子来了。绛洞花主走了。"
    assert together(resolver(text, {"names": {"宝玉": {"aliases": ["绛洞花主"]}}}), "怡红公子", "绛洞花主")
    assert not any(m.sieve == "knowledge" for entity in resolver(text).entities for m in entity.mentions)


def test_without_knowledge_no_rule_of_it_is_compiled(fast):
    fast(STORY, {"names": BAOYU})
    assert not any(name.startswith("knowledge.") for name in fast.begin(Document(STORY)).rulebook.rules)


SPANS = st.tuples(st.integers(0, len(NEWS) - 1), st.integers(1, 12)).map(
    lambda pair: (pair[0], min(sum(pair), len(NEWS)))
)


@settings(max_examples=30)
@given(st.lists(SPANS, min_size=2, max_size=6, unique=True), st.booleans(), st.booleans())
def test_any_spans_are_kept_as_given_and_apart(fast, paper, spans, is_fast, is_segmented):
    document = Document.from_segmented([NEWS[n : n + 2] for n in range(0, len(NEWS), 2)])
    resolver = fast if is_fast else paper
    result = resolver(document if is_segmented else NEWS, {"apart": [spans]})
    assert all(len(set(chain) & set(spans)) <= 1 for chain in result.clusters)
    assert {edge for span in spans for edge in span} <= {edge for w in result.document.words for edge in w}


@pytest.mark.parametrize(
    ("knowledge", "message"),
    [
        ({"name": {}}, "did you mean 'names'"),
        ({"names": {"甲": "HUMAN"}}, "unknown name type 'HUMAN'"),
        ({"names": {"甲": {"aliases": ["丙"]}, "乙": {"aliases": ["丙"]}}}, "stands for both"),
        ({"names": BAOYU, "apart": [["宝玉", "宝二爷"]]}, "cannot stay apart"),
        ({"apart": ["甲", "乙"]}, "wrong shape"),
        ({"mentions": [(3, 999)]}, "holds nothing"),
        ({"mentions": [" "]}, "is empty"),
        ({"turns": [(0, 5, "甲"), (3, 8, "乙")]}, "overlap"),
        ({"dictionaries": ["user.dict"]}, "give them to the Resolver"),
    ],
)
def test_faulty_knowledge_is_explained(knowledge, message):
    with pytest.raises(HansieveError, match=message):
        resolve(STORY, knowledge=knowledge)


def test_a_config_holds_knowledge_and_finds_its_dictionary_beside_it(cli, write):
    write("conf/words.txt", "\ufeff甄宝玉\t3\tnr\r\n\r\n")
    write(
        "conf/novel.yaml",
        "extends: tuned_sieves\nknowledge:\n  dictionaries: [words.txt]\n  names:\n"
        "    贾宝玉: {gender: male, aliases: [宝玉, 怡红公子]}\n    黛玉: PERSON\n",
    )
    record = json.loads(cli("resolve", "-", "-c", "conf/novel.yaml", stdin=STORY).out)
    assert record["clusters_strings"][0] == ["宝玉", "怡红公子"]
    assert ["甄宝玉", "甄宝玉"] in record["clusters_strings"]


def test_a_fault_in_a_configs_knowledge_has_its_line(cli, write):
    write("bad.yaml", "extends: fast\nknowledge:\n  names:\n    甲: {type: HUMAN}\n")
    assert "bad.yaml:4: unknown name type" in cli("resolve", "-", "-c", "bad.yaml", stdin="你好").err


def test_a_record_brings_its_own_knowledge_and_a_faulty_one_costs_only_itself(cli, write):
    records = [{"names": BAOYU}, {"mentions": [[0, 999]]}, "the user's own field"]
    write("in.jsonl", "".join(json.dumps({"text": STORY, "knowledge": each}) + "\n" for each in records))
    run = cli("resolve", "in.jsonl")
    assert run.status == 3
    assert "in.jsonl:2: [0, 999] holds nothing" in run.err
    first, third = map(json.loads, run.out.splitlines())
    assert first["entities"][0]["name"] == "贾宝玉" != third["entities"][0]["name"]


def test_knowledge_applies_to_a_corpus_without_cutting_its_words(cli, write, conll_file):
    write("mine.yaml", "extends: fast\nknowledge:\n  names: {公司: {aliases: [喜欢, 访]}}\n")
    record = json.loads(cli("resolve", conll_file, "-c", "mine.yaml", "--to", "jsonl").out.splitlines()[0])
    assert ["喜欢", "公司", "公司"] in record["clusters_strings"]


def test_a_user_dictionary_keeps_words_whole_and_makes_names(fast, write):
    text = "好想来开了新店。好想来正在研究云原生数据库。"
    assert not {"好想来", "云原生数据库"} & set(words_of(fast(text)))
    path = write("user.dict", "好想来 10 nt\n云原生数据库\n正在研究 0\n在 9 p\n")
    result = Resolver(knowledge={"dictionaries": [path]})(text)
    assert {"好想来", "云原生数据库", "正在"} <= set(words_of(result))
    assert [(entity.name, entity.type) for entity in result.entities] == [("好想来", "ORG")]


@pytest.mark.parametrize("line", ["好想来 nt 10", "好想来,10,nt"])
def test_a_faulty_dictionary_line_is_located(cli, write, line):
    write("user.dict", f"云计算 5\n{line}\n")
    run = cli("resolve", "-", "--user-dict", "user.dict", stdin="你好")
    assert run.status == 1
    assert "user.dict:2:" in run.err


def test_segmented_text_keeps_its_words(cli, write, fast):
    spaced = "林晓雯 是 校长 ， 她 喜欢 New York 。\r\n她\u3000很 高兴"
    result = fast(Document.from_segmented(spaced))
    assert words_of(result) == spaced.split()
    assert result.text == "林晓雯是校长，她喜欢New York。\r\n她很高兴"
    assert json.loads(cli("resolve", write("a.seg", spaced)).out)["clusters_strings"] == [
        ["林晓雯", "她", "她"]
    ]


def test_a_tokenisers_blank_and_invisible_words_are_harmless(fast):
    result = fast(
        Document.from_segmented(iter(["林晓雯", " ", "来", "了", "❤", "\ufe0f", "。", "\n", "她", "笑了"]))
    )
    assert result.clusters == [[(0, 3), (10, 11)]]


def test_a_name_wins_over_the_given_segmentation(fast):
    result = fast(Document.from_segmented("宝二 爷道 ： 宝玉 来 了"), {"names": BAOYU})
    assert words_of(result)[:2] == ["宝二爷", "道"]


def test_importing_hansieve_imports_no_extra():
    code = """import sys, hansieve.cli; from hansieve import *; hansieve.cli.parser()
print(*{'spacy', 'stanza', 'jieba', 'torch'} & sys.modules.keys())"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "\n"


@pytest.mark.parametrize("knowledge", [{"names": {"李明": "PERSON"}}, {"mentions": [[0, 2]]}])
def test_a_given_name_swallows_no_character(fast, knowledge):
    assert fast("李明身在他乡，他很想家。", knowledge).clusters_strings == [["李明", "他"]]


def test_no_subject_is_dropped_before_a_given_name(fast):
    result = fast("好想来开了新店。好想来正在研究数据库。", {"names": {"好想来": "ORG"}})
    assert (result.clusters_strings, result.dropped) == ([["好想来", "好想来"]], ())
