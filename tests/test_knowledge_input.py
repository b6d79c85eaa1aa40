"""Knowledge and documents are understood as they were meant, or refused with the cause."""

import tracemalloc

import pytest

from hansieve import Document, HansieveError, Resolver
from hansieve.document import Name, Trees


def together(result, *texts):
    return any(set(texts) <= set(strings) for strings in result.clusters_strings)


@pytest.mark.parametrize(
    ("aliases", "cause"),
    [
        ("[“宝玉”, “怡红公子”]", "the quotation marks of “宝玉” would be part of the item"),
        ("[「宝玉」]", "the quotation marks of 「宝玉」"),
        *(
            (f"[宝玉{mark}怡红公子]", "would be read as one item")
            for mark in ("；", ";", "/", " / ", "|", " ")
        ),
        ('["宝玉；怡红公子"]', "would be read as one alias"),
    ],
)
def test_aliases_that_would_match_nothing_are_refused(cli, write, aliases, cause):
    write("a.yaml", f"extends: paper\nknowledge:\n  names:\n    贾宝玉:\n      aliases: {aliases}\n")
    run = cli("resolve", "-", "-c", "a.yaml", stdin="宝玉来了。")
    assert run.status == 1
    assert "a.yaml:5: " in run.err
    assert cause in run.err


def test_aliases_run_together_in_a_call_are_refused(paper):
    with pytest.raises(HansieveError, match="would be read as one alias"):
        paper("宝玉来了。", {"names": {"贾宝玉": {"aliases": ["宝玉/怡红公子"]}}})


def test_punctuation_may_be_part_of_a_name(write):
    config = 'extends: paper\nknowledge:\n  names:\n    乐队: {aliases: [AC/DC, "你好，李焕英", New York]}\n'
    result = Resolver(write("a.yaml", config))("AC/DC来了。你好，李焕英走了。New York到了。")
    assert result.clusters_strings == [["AC/DC", "你好，李焕英", "New York"]]


@pytest.mark.parametrize(
    "line",
    [
        *(
            '"好想来",10,"nt"',
            "好想来/nt",
            "好想来/nt 10",
            "好想来/n",
            "Apple/nt",
            "好想来；10",
            "好想来|ORG",
        ),
        *("好想来 10 ORG", "好想来 n 10", "好想来 10 nt x", "好想来 零食店", "好想来 10 名词", "“好想来” 10"),
    ],
)
def test_a_dictionary_line_in_another_layout_is_refused(cli, write, line):
    write("user.dict", f"云计算 5\n{line}\n")
    run = cli("resolve", "-", "--user-dict", "user.dict", stdin="你好")
    assert run.status == 1
    assert f"user.dict:2: '{line}' is not a dictionary entry" in run.err


@pytest.mark.parametrize("word", ["小米 SU7", "小米 14 Pro", "哈利 波特", "TCP/IP", "维生素 C", "C++"])
def test_a_dictionary_word_may_hold_spaces_and_signs(paper, word):
    result = paper(f"他喜欢{word}这个名字。", {"words": [f"{word} 10 nz"]})
    assert word in [result.text[start:end] for start, end in result.document.words]


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_two_entries_of_names_stay_apart(request, preset):
    resolver, text = request.getfixturevalue(preset), "北京大学成立于1898年。北大位于海淀区。"
    assert together(resolver(text, {"names": {"北京大学": "ORG"}}), "北京大学", "北大")
    assert not together(resolver(text, {"names": {"北京大学": "ORG", "北大": "ORG"}}), "北京大学", "北大")


def test_a_calls_names_stay_apart_from_its_resolvers():
    resolver = Resolver("paper", knowledge={"names": {"北京大学": "ORG"}})
    assert resolver("北京大学成立于1898年。北大位于海淀区。", {"names": {"北大": "ORG"}}).clusters == []


def test_every_two_of_a_group_stay_apart_and_each_stays_itself(paper):
    text = "张伟是医生。" * 7
    spans = [(start, start + 2) for start in range(0, len(text), 6)]
    given = {"mentions": [(*span, "PERSON") for span in spans], "only_mentions": True}
    assert paper(text, given).clusters == [spans]
    assert paper(text, given | {"apart": [spans]}).clusters == []
    names = ["张伟", "李强", "王芳", "刘洋", "陈静"]
    result = paper("".join(f"{name}来了。" for name in names * 2), {"apart": [names]})
    assert result.clusters_strings == [[name, name] for name in names]


def test_the_memory_of_a_group_grows_with_its_size_not_its_square(paper):
    def peak(size):
        names = [f"张{chr(0x5100 + number)}x{number}" for number in range(size)]
        tracemalloc.start()
        paper("".join(f"{name}来了。" for name in names), {"apart": [names]})
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(2)  # the models load
    assert peak(800) < 6 * peak(200)


@pytest.mark.parametrize("keys", [("speaker", "text"), ("role", "content")])
def test_turns_may_be_mappings(keys):
    pairs = [("王芳", "我见到李强了"), ("李强", "我也在场")]
    turns = [{"time": 0, **dict(zip(keys, pair, strict=True))} for pair in pairs]
    assert Document.from_turns(turns) == Document.from_turns(pairs)


@pytest.mark.parametrize(
    "turns",
    [["你好"], {"王芳": "你好"}, [{"who": "王芳", "said": "你好"}], [("王芳", None)], [("甲", "乙", "丙")]],
)
def test_other_turns_are_refused(turns):
    with pytest.raises(HansieveError, match="a turn is two strings"):
        Document.from_turns(turns)


def test_a_mapping_is_not_taken_for_its_keys(paper):
    for call in (paper, paper.resolve, paper.stream):
        with pytest.raises(TypeError, match=r"not (dict|a mapping; pass the text itself)"):
            call({"text": "他来了。"})


def test_an_unknown_device_is_refused():
    with pytest.raises(HansieveError, match="unknown device 'gpu'; use 'cpu', or 'cuda'"):
        Resolver(device="gpu")


WORDS = [(0, 2), (2, 4), (4, 5)]


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ({"words": [(0, 2), (2, 9)]}, r"`words` has \(2, 9\); each is a \(start, end\) within the text's 5"),
        ({"words": [(2, 4), (0, 2)]}, r"`words` has \(0, 2\)"),
        ({"words": ["张伟", "来了"]}, "`words` has '张伟'"),
        ({"sentences": [(0, 3), (2, 5)]}, r"`sentences` has \(2, 5\)"),
        ({"sentences": [(0, 3), (3, 5)], "words": WORDS}, r"the word at \(2, 4\) does not lie within one"),
        ({"sentences": [(0, 4)], "words": WORDS}, r"the word at \(4, 5\)"),
        ({"sentences": [(0, 5)], "speakers": ["甲", "乙"]}, "2 `speakers` for 1 `sentences`"),
        ({"speakers": ["甲"]}, "1 `speakers` for 0 `sentences`"),
        ({"words": WORDS, "tags": ["NR"]}, "1 `tags` for 3 `words`"),
        ({"words": WORDS, "tags": ["NR", None, "PU"]}, "`tags` is a list of strings"),
        ({"words": WORDS, "names": [Name(2, 4, "PERSON")]}, "`names` has Name"),
        ({"words": WORDS, "trees": Trees(["TOP"], [0], [4], [-1])}, "node 0 of `trees`"),
        ({"words": WORDS, "trees": Trees(["TOP"], [0], [3], [0])}, "node 0 of `trees`"),
        ({"words": WORDS, "trees": Trees(["TOP"], [0], [3], [])}, "differ in length"),
        ({"sentences": [(2, 5)]}, "the text before the first of the `sentences`"),
        ({"words": [(0, 2), (2, 2)], "trees": Trees()}, r"`words` has \(2, 2\)"),
        ({"sentences": []}, "`sentences` is empty, and the text is not"),
        ({"tags": []}, "they need `words`"),
        ({"text": None}, "`text` is a str, not NoneType"),
    ],
)
def test_layers_that_disagree_are_refused(paper, layers, message):
    with pytest.raises(HansieveError, match=f"^story: .*{message}"):
        paper(Document(**{"text": "张伟来了。", "name": "story", **layers}))
