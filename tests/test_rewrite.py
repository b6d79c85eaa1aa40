import json

import pytest

import hansieve


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("林晓雯是校长，她的学生很多。", "林晓雯是校长，林晓雯的学生很多。"),
        (
            "远航科技公司发布了财报。该公司表示，其海外收入大增。",
            "远航科技公司发布了财报。远航科技公司表示，远航科技公司的海外收入大增。",
        ),
        ("安装脚本放在根目录下。该脚本会检查版本。", "安装脚本放在根目录下。安装脚本会检查版本。"),
        ("陳雅婷連任成功，\r\n她感謝選民。 ", "陳雅婷連任成功，\r\n陳雅婷感謝選民。 "),
    ],
)
def test_edits(cli, text, expected):
    assert cli("rewrite", "-", "--min-confidence", 0.3, stdin=text).out == expected


@pytest.mark.parametrize(
    "text",
    [
        "脚本放在根目录下。该脚本会检查版本。",
        "周敏不喜欢自己的工作。",
        "王磊说：“我很累。”",
        "王磊来了。李娜说：“他很累。”",
        "赵强和孙丽结婚了，他们很幸福。",
    ],
)
def test_what_is_left_alone(fast, text):
    result = fast(text)
    assert result.entities
    assert hansieve.rewrite(result, min_confidence=0) == text


def test_a_plain_noun_is_written_only_where_its_confidence_was_measured(fast, ontonotes):
    text = "医生来了，他开了药。"
    assert ontonotes(text).clusters_strings == [["医生", "他"]]
    assert hansieve.rewrite(ontonotes(text), min_confidence=0) == text
    assert hansieve.rewrite(fast(text), min_confidence=0) == "医生来了，医生开了药。"


def test_json_lines_gain_the_new_text_and_its_edits(cli, fast):
    record = {"n": 1, "text": "林晓雯是这所学校的校长，她在这里工作了二十年。"}
    rewritten = record["text"].replace("她", "林晓雯")
    (edit,) = hansieve.edits(fast(record["text"]))
    edits = [{"start": 12, "end": 13, "replacement": "林晓雯", "confidence": edit.confidence}]
    written = json.loads(cli("rewrite", "-", stdin=json.dumps(record)).out)
    assert written == record | {"rewritten": rewritten, "edits": edits}
    assert [edit._asdict()] == edits
    assert (
        json.loads(cli("rewrite", "-", "--min-confidence", 1, stdin=json.dumps(record)).out)["rewritten"]
        == record["text"]
    )
