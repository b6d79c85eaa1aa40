"""Chinese is data, which `reference` shows and a config can change."""

import ast
import json
import re

import pytest
from conftest import ROOT

from hansieve import Document, HansieveError, Resolver
from hansieve.document import Trees
from hansieve.lexicon import Lexicon, bundled
from hansieve.lexicon.tagsets import universal_tag

LANGUAGE_FREE = ["annotate", "baselines", "evaluation", "knowledge", "mention", "models", "results", "sieves"]


@pytest.fixture
def resolver(write):
    return lambda changes: Resolver(write("mine.yaml", f"extends: sieves\n{changes}"))


def column(resolver, document, name):
    mentions = resolver.analyse(document, "extract").mentions
    return dict(zip(mentions["text"], mentions[name], strict=True))


def flat(words, tags, *phrases):
    trees = Trees()
    trees.add("IP", 0, len(words.split()), -1)
    for start, end in phrases:
        trees.add("NP", start, end, 0)
    return Document.from_words([words.split()], tags=tags.split(), trees=trees, names=[])


def test_source_code_has_no_chinese_word_or_tag_outside_messages():
    labels = {label for tags in Lexicon().tags.values() for label in tags}
    found = []
    for path in (path for part in LANGUAGE_FREE for path in (ROOT / "hansieve" / part).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            text = node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
            is_prose = len(re.findall("[A-Za-z]{2,}", text)) > 1
            if text in labels or universal_tag(text) != "X" or (re.search("[一-龥]", text) and not is_prose):
                found.append((path.name, text))
    assert found == []


def test_the_reference_shows_the_whole_lexicon(cli):
    listed = json.loads(cli("reference", "--json").out)
    assert {row["name"]: set(row["words"].split()) for row in listed["word_lists"]} == Lexicon().lists
    assert {row["name"]: row["tags"] for row in listed["tag_classes"]} == bundled("tags")
    assert {row["name"]: row["expression"] for row in listed["patterns"]} == bundled("patterns")


def test_added_words_join_those_of_every_extended_file(write):
    write("base.yaml", "extends: sieves\nlists: {female_words: {add: [師姐]}, male_words: [师兄]}")
    mine = write(
        "mine.yaml", "extends: base.yaml\nlists: {female_words: {add: [师妹]}, male_words: {add: [师弟]}}"
    )
    words = "师姐 师妹 妈妈 师兄 师弟 爸爸"
    document = flat(words, "NN " * 6, *((word, word + 1) for word in range(6)))
    genders = column(Resolver(mine), document, "marked_gender")
    assert list(genders.values()) == ["female", "female", "female", "male", "male", None]


def test_a_config_adds_a_tag_to_a_class(resolver):
    document = flat("zed 来 了", "FW VV AS", (0, 1))
    assert column(resolver(""), document, "kind") == {"zed": "nominal"}
    assert column(resolver("tags: {proper_noun: {add: [FW]}}"), document, "kind") == {"zed": "name"}


def test_a_config_replaces_a_pattern(resolver):
    result = resolver("patterns: {sentence: '[。；]', address: 'ftp:\\w+'}")("他来了；她走了。ftp:x")
    assert result.document.sentences == [(0, 4), (4, 8)]


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ("patterns: {sentense: a}", "did you mean 'sentence'"),
        ("patterns: {sentence: '('}", "not a regular expression"),
        ("patterns: {sentence: 'a*'}", "matches an empty text"),
        ("patterns: {turn_label: '.+：'}", "needs a group"),
        ("tags: {propper_noun: [NR]}", "did you mean 'proper_noun'"),
        ("tags: {proper_noun: []}", "at least one tag"),
        ("lists: {titles: {ad: [总监]}}", "did you mean 'add'"),
        ("lists: {title: {add: [总监]}}", "did you mean 'titles'"),
    ],
)
def test_a_slip_is_refused_with_its_line(resolver, changes, complaint):
    with pytest.raises(HansieveError, match=f"mine.yaml:2: .*{complaint}"):
        resolver(changes)


def test_a_pattern_that_would_hang_is_stopped(resolver):
    with pytest.raises(HansieveError, match=r"mine.yaml:2: this pattern ran for over 1 s"):
        resolver("patterns: {sentence: '(.|..)+\\1了$'}")("他来了" * 30 + "吗")


def test_speakers_have_kinds(paper):
    text = "我来了。\n甲：我走了。\n王磊说：“我们去。”他说：“咱们去。”"
    mentions = paper.analyse(Document(text), "extract").mentions
    rows = zip(mentions["person"], mentions["speaker_kind"], strict=True)
    assert [kind for person, kind in rows if person == "first"] == ["narrator", "named", "named", "unnamed"]


@pytest.mark.parametrize(
    ("source", "added"), [("prefixes", [(0, 3)]), ("repeats", [(0, 3), (8, 11)])], ids=["prefixes", "repeats"]
)
def test_a_source_finds_what_a_flat_tree_hides(resolver, source, added):
    document = flat("市政府 发言人 说 ， 市政府 会 找 市政府", "NN NN VV PU NN VV VV NN", (0, 2), (7, 8))
    found = resolver(f"extract: [phrases, {source}]").analyse(document, "extract").mentions.text_spans
    assert sorted(found) == sorted([(0, 6), (13, 16), *added])
