"""Text as people type it: markup, code and addresses are not prose, and offsets count the text as given."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hansieve
from hansieve import formats

MARKDOWN = """\
# 校长

**林晓雯**是校长，她在[青山小学](https://example.com/她)工作。

```python
print("她")
```

| 姓名 | 职务 |
|---|---|
| 郑海 | 总裁 |

- 第一项
- 第二项
"""
HTML = """\
<h1>校长</h1><p title="她"><b>林晓雯</b>是校长，她在<a href="/她">青山小学</a>工作。</p>
<script>print("她")</script><!-- 她 -->
<table><tr><th>姓名</th><th>职务</th></tr><tr><td>郑海</td><td>总裁</td></tr></table>
<ul><li>第一项</li><li>第二项</li></ul>
"""
PAGES = pytest.mark.parametrize("page", [MARKDOWN, HTML], ids=["markdown", "html"])
TOKEN_FILES = ["out.conll", "out.conllu", "out.jsonlines"]


def squeezed(text):
    return "".join(text.split())


def prose(result, spans):
    return [squeezed(result.layout.prose[start:end]) for start, end in spans]


def words_of(document):
    return [document.text[start:end] for start, end in document.words]


@PAGES
def test_only_the_prose_of_a_page_is_read(fast, page):
    result = fast(page)
    assert (
        "".join(words_of(result.document))
        == "校长林晓雯是校长，她在青山小学工作。姓名职务郑海总裁第一项第二项"
    )
    name, pronoun = page.index("林晓雯"), page.index("她在")
    (entity,) = [entity for entity in result.entities if entity.name == "林晓雯"]
    assert {(name, name + 3), (pronoun, pronoun + 1)} <= {mention[:2] for mention in entity.mentions}


@PAGES
def test_headings_rows_and_items_are_structure(fast, page):
    result = fast(page)
    assert prose(result, result.layout.headings) == ["校长"]
    assert prose(result, result.layout.rows) == ["姓名职务", "郑海总裁"]
    assert prose(result, result.layout.items) == ["第一项", "第二项"]
    sentences = [
        "校长",
        "林晓雯是校长，她在青山小学工作。",
        "姓名",
        "职务",
        "郑海",
        "总裁",
        "第一项",
        "第二项",
    ]
    assert prose(result, result.document.sentences) == sentences


@pytest.mark.parametrize(("name", "page"), [("page.md", MARKDOWN), ("page.html", HTML)], ids=["md", "html"])
def test_rewriting_a_file_changes_only_its_prose(cli, write, name, page):
    assert cli("rewrite", write(name, page)).out == page.replace("她在", "林晓雯在")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("详见https://example.com/a?b=1，谢谢。", "详见，谢谢。"),
        ("详见www.example.com。", "详见。"),
        ("请写信到lin.xw@example.com。", "请写信到。"),
        ("运行`print(a[0])`即可。", "运行即可。"),
        ("安装`numpy`即可。", "安装numpy即可。"),
        ("林晓雯[1]是校长[注2]。", "林晓雯是校长。"),
        ("林晓雯①是校长。", "林晓雯是校长。"),
        ("![她的照片](a.png)很好。", "很好。"),
        ("---\ntitle: 她\n---\n正文。", "正文。"),
        ("> 引文。", "引文。"),
        ("<p>甲&amp;乙</p>", "甲&乙"),
        ("    缩进的段落是*正文*。", "缩进的段落是*正文*。"),
        ("因为3<5，所以2*3>5。", "因为3<5，所以2*3>5。"),
    ],
)
def test_what_is_prose(fast, text, expected):
    assert squeezed(fast(text).layout.prose) == expected


def test_markup_is_no_part_of_a_name(fast):
    result = fast("**林**晓雯是校长，她很忙。")
    assert result.entities[0].name == "林晓雯"


@pytest.mark.parametrize("marks", ["“”", '""', "「」"])
def test_speech_in_any_marks(fast, marks):
    (quote,) = fast("王磊说：{}我很累。{}".format(*marks)).quotes
    assert (quote.start, quote.end, quote.speaker) == (4, 10, "王磊")


def test_a_stray_straight_quote_does_not_turn_the_later_ones(fast):
    text = '屏幕是27"的。\n\n王磊说："我很累。"'
    assert [text[quote.start : quote.end] for quote in fast(text).quotes if quote.speaker][-1] == '"我很累。"'


def test_a_field_is_no_speaker(fast):
    assert fast("价格：三百元。\n周平：太贵了。").document.speakers == ["", "周平"]


def test_the_longest_line_ends_its_paragraph_too(fast):
    lines = ["林晓雯是青山小学的校长，在这里工作了二十年。", "天黑了。"]
    result = fast("\n".join(lines))
    assert prose(result, result.layout.paragraphs) == lines


@pytest.mark.parametrize("name", TOKEN_FILES)
def test_formats_of_words_give_markup_as_tokens_of_its_own(cli, write, name):
    text = "# 校长\n\n**林晓雯**是校长，她很忙。https://example.com/a\n\n```\nx = 1\n```\n"
    assert cli("resolve", write("in.md", text), "-o", name).status == 0
    (record,) = formats.read([Path(name)])
    document = record.document
    assert "".join(words_of(document)) == squeezed(text)
    assert words_of(document)[:5] == ["#", "校长", "**", "林晓雯", "**"]
    assert "https://example.com/a" in words_of(document)
    assert squeezed(document.text[slice(*document.sentences[0])]) == "#校长"
    assert {"林晓雯", "她"} <= {document.text[start:end] for start, end in record.chains[0]}
    assert [words_of(document)[start:end] for start, end, _ in document.names or ()] in ([], [["林晓雯"]])


@pytest.mark.parametrize(
    "text", ["", " \n\t\u3000", "\u200b", "---", "# ", "**", "<p></p>", "```\n她\n```", "||\n|-|"]
)
def test_a_text_without_prose_has_no_entities(fast, paper, text):
    for resolver in (fast, paper):
        result = resolver(text)
        assert (result.text, result.entities, result.dropped, result.quotes) == (text, (), (), ())
        assert hansieve.rewrite(result, 0) == hansieve.rewrite(result, 0, standalone="sentence") == text


def test_records_without_prose_keep_their_places(cli):
    texts = ["", "<br>", "https://example.com", "林晓雯是校长，她很忙。"]
    run = cli("resolve", "-", "--singletons", stdin="".join(json.dumps({"text": t}) + "\n" for t in texts))
    records = [json.loads(line) for line in run.out.splitlines()]
    assert [(each["text"], bool(each["entities"])) for each in records] == [(t, "她" in t) for t in texts]


PIECES = [
    *'他她我，。：“”"\n\r \u3000\u200b\x1f😀é#*_`|>[]()<&\\',
    *(
        "王磊",
        "林晓雯是校长，她很忙。",
        "王磊说：",
        "走进房间，打开了灯。",
        "\n\n",
        "\n- ",
        "\n# ",
        "**",
        "```",
    ),
    *("\n|-|-|\n", "<p>", "</p>", "<b>", "</b>", "<!--", "-->", "<![", "<script>", "</script>", "&amp;"),
    *("&#22909;", "&nGt;", "&#x0;", "](a.png)", "https://a.cn/", "a@b.cn", "[1]"),
]
TYPED = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@given(TYPED | st.text(max_size=40))
def test_offsets_and_length_survive_any_text(fast, text):
    result = fast(text)
    layout = result.layout
    assert len(layout.prose) == len(layout.folded) == len(text)
    assert result.text == text
    if "&" not in text:  # a character reference is read as its character
        assert all(kept == typed or kept.isspace() for kept, typed in zip(layout.prose, text, strict=True))
    if result.document.words:
        result.document.check()
    for mention in (mention for entity in result.entities for mention in entity.mentions):
        assert text[mention.start : mention.end] == mention.text
        assert not layout.prose[mention.start].isspace()
        assert not layout.prose[mention.end - 1].isspace()
    assert all(not layout.prose[each.at].isspace() for each in result.dropped)
    assert all(0 <= each.start < each.end <= len(text) for each in result.quotes)

    rewritten = text
    for edit in reversed(hansieve.edits(result, 0)):
        rewritten = rewritten[: edit.start] + edit.replacement + rewritten[edit.end :]
    assert hansieve.rewrite(result, 0) == rewritten


@given(TYPED, st.sampled_from(["conll", "conllu", "e2e"]))
def test_formats_of_words_keep_every_character_of_any_text(fast, text, name):
    (record,) = formats.READERS["text"]([text], "in.md")
    written = formats.WRITERS[name](record, fast(text))
    (copy,) = formats.READERS[name]([line + "\n" for line in written.split("\n")[:-1]], "out")
    copy.document.check()
    assert squeezed(copy.document.text) == squeezed(text)
    if trees := copy.document.trees:
        roots = zip(trees.starts, trees.ends, trees.parents, strict=True)
        assert sum(end - start for start, end, parent in roots if parent < 0) == len(copy.document.words)


@pytest.mark.parametrize(
    "text",
    [
        "~~~~~~\n王磊来了，他很忙。\n~~~~~~\n",
        "天黑了。\n\n---\n王磊来了，他很忙。\n---\n",
        "---\n王磊来了，他很忙。\n---\n",
        "```\n王磊来了，他很忙。\n",
        "[小周]: 王磊来了，他很忙。\n",
        "```\rx = 1\r```\r\r王磊来了，他很忙。\r",
        "---\ntitle: 陈刚\n---\n\n王磊来了，他很忙。\n",
    ],
)
def test_prose_that_only_looks_like_hidden_markdown_is_read(fast, text):
    assert fast(text).clusters_strings == [["王磊", "他"]]


TURNS = [("李婷", "客户王总催方案了"), ("赵磊", "他不是说下周才要吗"), ("李婷", "改了，你今天能给我吗")]


@pytest.mark.parametrize(
    "message",
    [
        "{} 2024/3/5 9:12:03\n{}\n\n",
        "2024-03-05 9:12:03 {}(1234567)\r\n{}\r\n\r\n",
        "[2024-03-05 09:12] {}: {}\n",
        "{}（00:01:02）：{}\n",
        "【{}】{}\n",
    ],
)
def test_an_exported_chat_has_turns(fast, message):
    result = fast("".join(message.format(*turn) for turn in TURNS))
    assert result.document.speakers == [speaker for speaker, _ in TURNS]
    names = {each.text: entity.name for entity in result.entities for each in entity.mentions}
    assert (names["我"], names["你"]) == ("李婷", "赵磊")


def test_a_timetable_has_no_speakers(fast):
    assert not any(fast("开会 9:00\n讨论方案\n午餐 12:00\n在二楼").document.speakers)
