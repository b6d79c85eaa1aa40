"""Scores worked by hand, on a document of nine words that are called a to i."""

import json
from fractions import Fraction

import pytest
from udapi.core.document import Document as UdapiDocument

from hansieve import formats

LETTERS, WORDS = "abcdefghi", "甲乙丙丁戊己庚辛壬"


def conll(entities):
    """`ab cd` is two entities, each of two mentions of one word."""
    cells = [
        "|".join(f"({number})" for number, entity in enumerate(entities.split()) if letter in entity) or "-"
        for letter in LETTERS
    ]
    rows = "".join(f"x 0 {number} {WORDS[number]} {cell}\n" for number, cell in enumerate(cells))
    return f"#begin document (x); part 000\n{rows}\n#end document\n"


def conllu(fields="eid-etype-head", **brackets):
    cells = {letter: f"Entity={each}" for letter, each in brackets.items()}
    rows = [
        f"{number}\t{word}\t_\t_\t_\t_\t0\tdep\t_\t{cells.get(letter, '_')}\n"
        for number, (letter, word) in enumerate(zip(LETTERS, WORDS, strict=True), 1)
    ]
    return f"# newdoc id = x\n# global.Entity = {fields}\n# sent_id = 1\n{''.join(rows)}\n"


@pytest.fixture
def score(cli, write):
    def run(key, response, *options):
        return json.loads(
            cli("score", write("key", key), write("response", response), "--json", *options).out
        )

    return run


def figures(scores, metric):
    found = (Fraction(scores[metric][name]).limit_denominator(1000) for name in ("recall", "precision"))
    return " ".join(map(str, found))


METRICS = ("mentions", "muc", "bcub", "ceafm", "ceafe", "lea", "blanc")
# The key, the response, and then the recall and precision of each metric above.
CASES = {
    "equal": ("abc de", "de abc", "1 1", "1 1", "1 1", "1 1", "1 1", "1 1", "1 1"),
    "nothing found": ("abc de", "", "0 0", "0 0", "0 0", "0 0", "0 0", "0 0", "0 0"),
    # B³ precision is (9/5 + 4/5) / 5. CEAF-e aligns abc, for 6/8. Of 10 links 4 are right; no pair is apart.
    "merged": ("abc de", "abcde", "1 1", "1 3/4", "1 13/25", "3/5 3/5", "3/8 3/4", "1 2/5", "1/2 1/5"),
    # B³ recall is (4/4 + 4/4) / 4. CEAF-e aligns one half, for 4/6. BLANC has only the key's kind of link.
    "split": ("abcd", "ab cd", "1 1", "2/3 1", "1/2 1", "1/2 1/2", "2/3 1/3", "1/3 1", "1/3 1"),
    # B³ is 4/3 of 3 and 4/4 of 4. CEAF-e is 4/7. One link is right, of 3 and of 6.
    "spurious": ("abc", "abhi", "2/3 1/2", "1/2 1/3", "4/9 1/4", "2/3 1/2", "4/7 4/7", "1/3 1/6", "1/3 1/6"),
    # Each pair of entities shares one mention. Of the 4 pairs that each file keeps apart, 2 are common.
    "crossed": ("ab cd", "ac bd", "1 1", "0 0", "1/2 1/2", "1/2 1/2", "1/2 1/2", "0 0", "1/4 1/4"),
    # The singletons cost all metrics but MUC. BLANC has the one link, and none of the 5 pairs apart.
    "singletons": ("ab c d", "ab", "1/2 1", "1 1", "1/2 1", "1/2 1", "1/3 1", "1/2 1", "1/2 1/2"),
}


@pytest.mark.parametrize("case", CASES)
def test_each_metric(score, case):
    key, response, *expected = CASES[case]
    scores = score(conll(key), conll(response))
    assert [figures(scores, metric) for metric in METRICS] == expected


def test_singletons_are_kept_in_conll_unless_asked(score, cli):
    key, response = conll("ab c d"), conll("ab")
    kept = score(key, response)
    assert kept["conll"] == pytest.approx((1 + 2 / 3 + 1 / 2) / 3)
    assert kept["settings"] == {"singletons": "keep", "match": "exact", "longest_only": False}
    assert (
        "Settings: --singletons keep --match exact\nOnly the key has" in cli("score", "key", "response").out
    )
    assert score(key, conll("ab e"), "--singletons", "ignore")["conll"] == 1


KEY = conllu(a="(e1--2", b="e1)", d="(e1--1)", f="(e2--1)")


def test_conllu_is_scored_by_head_and_without_singletons(score):
    response = conllu(b="(e7--1)", d="(e7--1", e="e7)")
    scores = score(KEY, response)
    assert (scores["conll"], scores["settings"]["singletons"], scores["settings"]["match"]) == (
        1,
        "ignore",
        "head",
    )
    assert figures(score(KEY, response, "--singletons", "keep"), "mentions") == "2/3 1"
    assert score(KEY, response, "--match", "exact")["conll"] == 0


def test_heads_are_found_however_the_text_is_spaced(score):
    spaced = KEY.replace("# sent_id = 1\n", f"# text = 甲 乙丙 {WORDS[3:]}\n")
    assert score(spaced, conllu(b="(e7--1)", d="(e7--1)"))["conll"] == 1


def test_an_equal_span_with_another_head_is_no_match(score):
    assert figures(score(KEY, conllu(a="(e1--1", b="e1)", d="(e1--1)")), "mentions") == "1/2 1/2"


def test_spans_decide_among_mentions_with_one_head(score):
    key = conllu(a="(e1--4", c="(e2--2", d="e2)e1)", f="(e1--1)", h="(e2--1)")
    # a to e covers all of either key mention, and d covers more of c to d (1/2) than of a to d (1/4).
    right = conllu(a="(e1--4", d="(e2--1)", e="e1)", f="(e1--1)", h="(e2--1)")
    wrong = conllu(a="(e2--4", d="(e1--1)", e="e2)", f="(e1--1)", h="(e2--1)")
    assert [figures(score(key, each), "muc") for each in (right, wrong)] == ["1 1", "0 0"]
    assert figures(score(KEY, conllu(a="(e1--2", b="(e1--1)e1)", d="(e1--1)")), "mentions") == "1 2/3"


def test_without_heads_spans_must_be_equal(score, cli):
    for response in (conll("bd"), conllu("eid", b="(e1)", d="(e1)")):
        scores = score(KEY, response)
        assert (figures(scores, "mentions"), scores["settings"]["match"]) == ("1/2 1/2", "exact")
        run = cli("score", "key", "response", "--match", "head")
        assert run.status == 1
        assert "response:1: `--match head` needs CoNLL-U with a `head` field" in run.err


def test_heads_are_read_as_udapi_reads_them(write):
    text = conllu(
        a="(e1[1/2]--3", b="e1[1/2])", d="(e1[2/2]--3", e="e1[2/2])", f="(e2--3", g="e2)", h="(e3", i="e3)"
    )
    text = text.replace("7\t庚", "6.1\t_\t_\t_\t_\t_\t_\t_\t0:dep\t_\n7\t庚")
    theirs = UdapiDocument()
    theirs.from_conllu_string(text)
    record = next(formats.read([write("a.conllu", text)]))
    ours = [record.document.text[start:end] for start, end in record.heads.values()]
    assert ours == [mention.head.form for mention in theirs.coref_mentions] == ["丁", "庚", "辛"]


def test_compare_scores_both_responses_alike(cli, write):
    files = write("key", KEY), write("a", conllu(b="(e1--1)", d="(e1--1)")), write("b", KEY)
    assert json.loads(cli("compare", *files, "--json").out)["conll"]["difference"] == 0
    assert json.loads(cli("compare", *files, "--json", "--match", "exact").out)["conll"]["difference"] > 0
    assert (
        "Settings: --singletons ignore --match exact"
        in cli("compare", *files[:2], write("c", conll("bd"))).out
    )


def test_a_span_in_two_entities_is_named(cli, write):
    run = cli("score", write("key", conll("ab cd")), write("response", conll("ab acd")), "--json")
    assert (
        "response:1: document (x); part 000 repeats '甲' at tokens [0, 1); a mention counts once" in run.err
    )
    assert json.loads(run.out)["conll"] == 1
    write("in.jsonl", json.dumps({"text": "张伟说他好", "clusters": [[[0, 2], [3, 4]], [[3, 4]]]}))
    assert "repeats '他' at characters [3, 4)" in cli("score", "in.jsonl", "in.jsonl").err
