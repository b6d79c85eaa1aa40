"""`rewrite` writes nothing false. A `{…}` in a case is a reference, then the only name that it may get."""

import re
from dataclasses import replace

import pytest

import hansieve
from hansieve import HansieveError

REFERENCE = re.compile(r"\{(.+?)=(.+?)\}")


def plain(case):
    return REFERENCE.sub(r"\1", case)


def true_edits(case):
    starts = [(len(plain(case[: found.start()])), found) for found in REFERENCE.finditer(case)]
    return [(start, start + len(found[1]), found[2]) for start, found in starts]


def made(resolver, case, *confidence):
    return [edit[:3] for edit in hansieve.edits(resolver(plain(case)), *confidence)]


RIGHT_NAMES = {
    "a relative's": "陈国栋是画家。{他=陈国栋}的女儿陈小雨是医生。陈国栋喜欢山水，{他=陈国栋}画了一辈子。",
    "overlong": "阿Q正在院子里晒太阳。阿Q很高兴，{他=阿Q}唱起了歌。",
    "cut": "玛丽·史密斯是一位律师，{她=玛丽·史密斯}住在成都。",
    "seen once": "江帆，原名李德贵，是一位诗人。江帆写过很多诗，{他=江帆}出生在苏州。",
    "with a title": "著名导演高远来到了成都。高远很高兴，{他=高远}喜欢火锅。",
    "in brackets": "高远（Gao Yuan）是一位导演。{他=高远}拍过三部电影。",
    "with dates": "高远（1950年－2020年）是一位导演。{他=高远}拍过三部电影。",
    "with emphasis": "**林晓雯**是校长，{她=林晓雯}很忙。",
    "with a link": "[林晓雯](lin.html)[1]是校长，{她=林晓雯}很忙。",
    "with a tag": "<p><b>林晓雯</b>是校长，{她=林晓雯}很忙。</p>",
}
NO_PROSE = {
    "address": "林晓雯是校长，{她=林晓雯}的主页是https://example.com/她/其",
    "inline code": '林晓雯是校长，{她=林晓雯}写了`print("她")`。',
    "block of code": "林晓雯是校长，{她=林晓雯}很忙。\n\n```\n# 她很忙\n```\n",
    "attribute": '<p>林晓雯是校长，{她=林晓雯}很忙。<img alt="她很忙"></p>',
    "straight quotes": '王磊是医生，{他=王磊}很忙。李娜说:"他很累。"',
    "title": "王磊是医生，{他=王磊}喜欢《他和她的夏天》。",
}


@pytest.mark.parametrize("case", (RIGHT_NAMES | NO_PROSE).values(), ids=RIGHT_NAMES | NO_PROSE)
def test_exactly_the_true_edits_are_made(fast, case):
    assert made(fast, case, 0.5) == true_edits(case)


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("王建国是王建军的哥哥。王建国是医生，王建军是律师。", "王建国", "王建军"),
        ("陈国栋的女儿陈小雨是医生。陈国栋很疼陈小雨。", "陈国栋", "陈小雨"),
        ("被告人张某与张某某发生争执。张某打伤了张某某。", "张某", "张某某"),
        ("甲方应当按时交货，乙方应当按时付款。甲方违约的，乙方可以解除合同。", "甲方", "乙方"),
        ("杨太太来了，曹太太也来了。杨太太请曹太太喝茶。", "杨太太", "曹太太"),
        ("泰国盛产大米，中国盛产茶叶。泰国向中国出口水果。", "泰国", "中国"),
    ],
)
def test_two_who_share_characters_stay_two(fast, text, one, other):
    result = fast(text)
    assert sorted((entity.name, entity.aliases) for entity in result.entities) == sorted(
        [(one, ()), (other, ())]
    )
    assert hansieve.rewrite(result, 0) == text


@pytest.mark.parametrize(
    "case",
    [
        "赵经理走进办公室。赵经理批评了他。",
        "周平：他今天不来了。\n吴娟：好的。",
        "| 姓名 | 简介 |\n|---|---|\n| 王磊 | 王磊是医生。 |\n| 陈刚 | {他=陈刚}是律师。 |",
        "# 王磊\n\n王磊是医生。\n\n# 陈刚\n\n{他=陈刚}是律师。",
        "<h2>王磊</h2><p>王磊是医生。</p><h2>陈刚</h2><p>{他=陈刚}是律师。</p>",
    ],
    ids=["own object", "own turn", "row", "heading", "html heading"],
)
def test_what_grammar_or_structure_forbids_is_written_at_no_confidence(fast, case):
    assert set(made(fast, case, 0)) <= set(true_edits(case))


def test_the_he_of_an_idiom_is_nobody(fast):
    assert made(fast, "王磊没有来。管他呢，我们先走。") == []


def test_an_edit_is_made_up_to_its_own_confidence(fast):
    result = fast("林晓雯是校长，她很忙。")
    (edit,) = hansieve.edits(result)
    assert edit == hansieve.Edit(7, 8, "林晓雯", result.entities[0].mentions[1].name_confidence)
    assert hansieve.edits(result, edit.confidence) == [edit]
    assert hansieve.edits(result, edit.confidence + 0.001) == []


@pytest.mark.parametrize("function", [hansieve.rewrite, hansieve.edits])
@pytest.mark.parametrize("confidence", [75, -0.1, float("nan")])
def test_a_confidence_that_is_no_probability_is_refused(fast, function, confidence):
    with pytest.raises(HansieveError, match=f"a probability from 0 to 1, not {confidence}"):
        function(fast("林晓雯是校长，她很忙。"), confidence)


@pytest.mark.parametrize(("name", "written"), [("个乐器", []), ("乐器", ["乐器"])])
def test_a_phrase_that_opens_with_a_bare_classifier_is_not_repeated(fast, name, written):
    noun = hansieve.Mention(5, 8, "个乐器", "nominal")
    pronoun = hansieve.Mention(11, 12, "它", "pronoun", name_confidence=1)
    entity = hansieve.Entity(name, "", (noun, pronoun), 1)
    result = replace(fast("他最近想学个乐器，因为它很有趣。"), entities=(entity,))
    assert [edit.replacement for edit in hansieve.edits(result)] == written
