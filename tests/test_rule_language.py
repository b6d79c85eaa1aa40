"""Conditions on text and position, `keep`, and how their failures are told."""

import json

import pytest
from corpus import document

from hansieve import Document

# 北京比上海冷。前者有所谓的北京大学。北大很大。
SENTENCES = [
    "北京 NR (TOP(IP(NP*) (GPE) -; 比 P (VP(PP* * -; 上海 NR (NP*)) (GPE) -; 冷 VA (VP*)) * -",
    "前者 PN (TOP(IP(NP*) * -; 有 VE (VP* * -; 所谓 JJ * * -; 的 DEG * * -;"
    " 北京 NR (NP* (ORG* -; 大学 NN *)) *) -",
    "北大 NR (TOP(IP(NP*) (ORG) -; 很 AD (VP* * -; 大 VA *) * -",
]
CONFIG = """\
extract: [phrases]
conditions:
  tried: {condition}
  former: {{attr: text, in: [前者]}}
  name: {{attr: kind, in: [name]}}
  close: {{within: 1, unit: words}}
sieves: {{mine: {{order: nearest, rules: {{rule: {rule}}}}}}}
pipeline: [mine]
"""


@pytest.fixture
def run(cli, write):
    write("in.conll", document("news", SENTENCES))

    def run_with(command, condition, rule="{pair: [tried]}", more=""):
        write("mine.yaml", CONFIG.format(condition=condition, rule=rule) + more)
        return cli(command[0], "in.conll", *command[1:], "-c", "mine.yaml")

    return run_with


@pytest.fixture
def linked(run):
    def entities(*config, options=(), **parts):
        done = run(["resolve", "--to", "jsonl", *options], *config, **parts)
        assert done.status == 0, done.err
        return [" ".join(each) for each in json.loads(done.out)["clusters_strings"]]

    return entities


@pytest.mark.parametrize(
    ("condition", "rule", "expected"),
    [
        ('{attr: text_before, matches: "^前者有所謂的$"}', "{anaphor: [tried]}", ["前者 北京大学"]),
        ('{attr: text_after, matches: "^冷。$"}', "{anaphor: [tried]}", ["北京 上海"]),
        ("{within: 0, unit: words}", "{pair: [tried]}", []),
        ("{within: 1, unit: words}", "{pair: [tried]}", ["北京 上海", "北京大学 北大"]),
        ("{within: 2, unit: words}", "{pair: [tried]}", ["北京 上海 前者", "北京大学 北大"]),
        ("{inside: text}", "{pair: [tried]}", []),
        ("{contains: text}", "{pair: [tried]}", ["北京 北京大学"]),
        ("{inside: name_chars, with: text}", "{pair: [tried]}", ["北京 北京大学 北大"]),
        ("{nth_last: 1, of: [name]}", "{anaphor: [former], pair: [tried]}", ["上海 前者"]),
        ("{nth_last: 2, of: [name]}", "{anaphor: [former], pair: [tried]}", ["北京 前者"]),
        ("{nth_last: 3, of: [name]}", "{anaphor: [former], pair: [tried]}", []),
        ("{nth_last: 1, of: [name]}", "{anaphor: [former], pair: [not tried]}", ["北京 前者"]),
        ("{nth_last: 2, of: [not name]}", "{pair: [tried]}", []),
        ("{nth_last: 4}", "{pair: [tried]}", ["北京 北大"]),
    ],
)
def test_a_condition_links_what_it_describes(linked, condition, rule, expected):
    assert linked(condition, rule) == expected


def test_a_veto_can_count_back_too(linked):
    veto = "vetoes: {latter: {pair: [tried]}}"
    assert linked("{nth_last: 1, of: [name]}", "{anaphor: [former]}", veto) == ["北京 前者"]


@pytest.mark.parametrize(
    ("keep", "expected"), [("[]", []), ("[former]", ["上海 前者"]), ("[tried, not name]", ["上海 前者"])]
)
def test_what_meets_any_condition_under_keep_is_not_pruned(linked, keep, expected):
    more = f"prune: {{a: {{mention: [former]}}, b: {{mention: [not name]}}}}\nkeep: {keep}"
    assert linked("{attr: text, in: [他]}", "{anaphor: [former]}", more) == expected


def test_keep_adds_nothing_to_mentions_that_are_given(linked):
    config = "{within: 9}", "{pair: [tried]}", "keep: [name]"
    assert linked(*config, options=["--mentions", "given"]) == []


def test_the_text_around_a_mention_or_a_gap_stops_at_its_sentence_and_at_60_characters(paper):
    words = [["好", "。"], ["他", *["很"] * 70, "好"], ["走"]]
    mentions = paper.analyse(Document.from_words(words), "extract").mentions.with_spans([(2, 2), (73, 74)])
    assert mentions["text_before"] == ["", "很" * 60]
    assert mentions["text_after"] == ["他" + "很" * 59, ""]


@pytest.mark.parametrize(
    ("condition", "more", "complaint"),
    [
        ("{nth_last: 0}", "", "mine.yaml:3: `nth_last` counts from 1"),
        ("{nth_last: 2, of: [nmae]}", "", "mine.yaml:3: unknown condition 'nmae'; did you mean 'name'"),
        ("{nth_last: 2, of: [tried]}", "", "mine.yaml:3: 'tried' tests a pair"),
        ("{within: 2, unit: word}", "", "did you mean 'words'"),
        ("{same: text, unit: words}", "", "`unit` does not go with `same`"),
        ("{inside: text, with: length}", "", "`length` is a number, not a string"),
        ("{within: 2}", "keep: [close]", "mine.yaml:9: 'close' tests a pair"),
    ],
)
def test_a_slip_is_refused_with_its_line(run, condition, more, complaint):
    done = run(["resolve"], condition, more=more)
    assert (done.status, done.out) == (1, "")
    assert complaint in done.err


@pytest.mark.parametrize(
    ("condition", "mentions", "seen"),
    [
        (
            "{relation: acronym}",
            ("上海", "北大"),
            "it gives 北京大学 14-18; name 北大 against 上海; name_type ORG against GPE",
        ),
        ("{relation: copula}", ("北京", "上海"), "for this anaphor it gives no mention"),
        ("{nth_last: 2, of: [name]}", ("上海", "前者"), "it gives 北京 0-2"),
        ("{between: 和}", ("北京", "上海"), "between them is '比'"),
        ("{within: 1, unit: words}", ("上海", "前者"), "words between: 2"),
    ],
)
def test_explain_shows_what_a_failed_condition_saw(run, condition, mentions, seen):
    assert seen in run(["explain", *mentions], condition).out


def test_check_leads_with_failures_and_lists_only_the_rules_at_fault(cli, write):
    rules = """
      dead: {pair: [close, not far]}
      wrong: {pair: [close], examples: [{links: "[北京]1 很 冷 ， [首都]1"}]}
      sound: {pair: [same_text]}"""
    conditions = "{close: {within: 1, unit: words}, far: {within: 5, unit: words}, same_text: {same: text}}"
    write(
        "mine.yaml",
        f"extract: [phrases]\npipeline: [a]\nconditions: {conditions}\nsieves:\n  a:\n    rules:{rules}",
    )
    failure, warning, *rest = cli("check", "mine.yaml").out.splitlines()
    assert failure.startswith("failed: mine.yaml:8: a.wrong")
    assert warning.startswith("warning: mine.yaml:7: a.dead can never fire")
    assert [line.split()[0] for line in rest if line.startswith("a.")] == ["a.dead", "a.wrong"]
