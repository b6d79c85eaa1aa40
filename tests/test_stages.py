"""Every command runs the resolver's own stages, with the rules that `resolve` uses."""

import json

import pytest

from hansieve import formats

NAMESAKES = {"text": "张伟是医生。张伟是律师。", "knowledge": {"apart": [[[0, 2], [6, 8]]]}}
ALIASES = {
    "text": "石头来了。怡红公子走了。",
    "knowledge": {"names": {"石头": {"aliases": ["怡红公子"]}}},
    "clusters": [[[0, 2], [5, 9]]],
}
UNINFORMED = {"text": "王磊来了。王磊走了。", "clusters": [[[0, 2], [5, 7]]]}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_explain_sees_a_documents_knowledge(cli, write):
    found = json.loads(cli("explain", write("in.jsonl", lines(NAMESAKES)), "0-2", "6-8", "--json").out)
    assert (found["together"], found["vetoes"]) == (False, ["known_apart"])


def test_errors_names_the_knowledge_that_stood_in_the_way(cli, write):
    key = write("key.jsonl", lines(NAMESAKES | {"clusters": [[[0, 2], [6, 8]]]}))
    cli("resolve", write("in.jsonl", lines(NAMESAKES)), "-o", "out.jsonl")
    run = cli("errors", key, "out.jsonl", "--by", "rule", "--json")
    assert ([group["name"] for group in json.loads(run.out)["rule"]], run.err) == (["vetoes.known_apart"], "")


def test_ablate_measures_the_sieves_of_knowledge(cli, write):
    rows = json.loads(cli("ablate", write("key.jsonl", lines(ALIASES, UNINFORMED)), "--json").out)
    found = {(row["experiment"], row["name"]): row for row in rows}
    assert found["whole", "all sieves"]["conll"] == 1
    assert found["added", "knowledge"]["links"] == 1
    assert found["added", "knowledge"]["muc_f1"] == pytest.approx(2 / 3)


def test_ablate_leaves_out_a_sieve_of_another_genre(cli, write, conll_file):
    sieves = [
        f"{each}: {{after: pronouns, genres: [{each}], rules: {{r: {{pair: [copula]}}}}}}"
        for each in ("news", "everyday")
    ]
    config = write("mine.yaml", f"extends: paper\nsieves: {{{', '.join(sieves)}}}")
    names = [row["name"] for row in json.loads(cli("ablate", conll_file, "-c", config, "--json").out)]
    assert (names.count("news"), names.count("everyday")) == (2, 0)


def test_tune_sees_a_documents_knowledge(cli, write):
    assert "CoNLL F1 100.00" in cli("tune", write("dev.jsonl", lines(ALIASES)), "-c", "paper").out


def test_gold_mentions_are_those_that_a_user_would_give(cli, write, fast):
    text = "雨停了，老周把那把伞还给小林。她说伞是借来的。他笑了。"
    chains = [[[4, 6], [23, 24]], [[7, 10], [17, 18]], [[12, 14], [15, 16]], [[0, 1]]]
    key = write("key.jsonl", lines({"text": text, "clusters": chains}))
    knowledge = {"mentions": [span for chain in chains for span in chain], "only_mentions": True}
    cli("resolve", write("in.jsonl", lines({"text": text, "knowledge": knowledge})), "-o", "out.jsonl")
    [whole] = json.loads(cli("ablate", key, "-e", "none", "--mentions", "gold", "--json").out)
    assert whole["conll"] == json.loads(cli("score", key, "out.jsonl", "--json").out)["conll"] > 0


def test_check_runs_a_rule_in_its_sieves_genre(cli, write):
    rule = '{pair: [same_head], examples: [{links: "[那 座 桥]1 比 [这 条 路]1 老"}]}'
    config = "extends: sieves\nsieves: {{mine: {{after: pronouns, genres: [{}], rules: {{r: {}}}}}}}"
    assert "mine.r does not link" in cli("check", write("mine.yaml", config.format("bc", rule))).out
    unlearned = cli("check", write("mine.yaml", config.format("everyday", rule)))
    assert (unlearned.status, "has not learned" in unlearned.out) == (0, True)


def test_a_branch_leaves_its_analysis_as_it_was(paper, conll_file):
    document = next(iter(formats.read([conll_file]))).document
    extracted = paper.analyse(document, "extract")
    candidates = extracted.mentions
    assert paper.branch(extracted, after="extract").result == paper(document)
    assert extracted.mentions is candidates
