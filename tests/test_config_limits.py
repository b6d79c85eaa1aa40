"""A config is read as it was meant, costs what its size suggests, and reaches other processes."""

import json
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

import hansieve
from hansieve import HansieveError, Resolver
from hansieve.config.loader import load_config
from hansieve.config.writer import write_config
from hansieve.sieves.custom import CUSTOM_CONDITIONS

TEXT = "远航集团成立了。企业生产茶叶。"
SIEVE = """
sieves:
  firms:
    after: exact_string
    rules:
      the_firm: {anaphor: [firm], antecedent: [company]}
"""


@pytest.fixture
def firms(write):
    def resolver(company, more=""):
        conditions = f"conditions:\n  company: {company}\n  firm: {{attr: text, in: [企业]}}"
        return Resolver(write("mine.yaml", f"extends: tuned_sieves\n{conditions}{SIEVE}{more}"))

    return resolver


def test_a_list_that_nothing_reads_is_misspelt(write):
    with pytest.raises(HansieveError, match=r"a.yaml:3: unknown word list 'titels'; did you mean 'titles'"):
        Resolver(write("a.yaml", "extends: paper\nlists:\n  titels: [掌门]"))


def test_a_config_may_define_a_list_for_its_conditions(firms, write):
    resolver = firms("{attr: head, in_list: firm_words}", "lists: {firm_words: [集团], titles: [掌门]}")
    assert resolver(TEXT).clusters_strings == [["远航集团", "企业"]]
    Resolver(write("b.yaml", "extends: mine.yaml\nconditions: {company: {attr: head, in: [公司]}}"))


def test_merge_keys_follow_yaml(write):
    config = """extends: paper
vetoes:
  one: &one {anaphor: [pronoun], pair: [near]}
  two: &two {anaphor: [name], antecedent: [name]}
  three: {pair: [same_head], <<: [*one, *two]}
  four: {<<: *two}
"""
    vetoes = load_config(write("a.yaml", config)).config.vetoes
    three = vetoes["three"]
    assert (three.anaphor, three.antecedent, three.pair) == (["pronoun"], ["name"], ["same_head"])
    assert vetoes["four"] == vetoes["two"]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("# 注释\n" * 1_100_000, "at most 5,000,000 characters"),
        (f"lists:\n  titles: [&a {'长' * 100_000}{', *a' * 100_000}]", ":3: the aliases here expand too far"),
        ("lists: &a {<<: *a}", ":2: the aliases here expand too far"),
        ("lists: {<<: titles}", ":2: `<<` takes a mapping"),
        ("conditions:\n  c: {attr: text, matches: “公司$”}", ":3: the quotation marks of"),
        ("conditions:\n  c: {attr: text, matches: '(a{9999}){9999}'}", ":3: this pattern repeats too much"),
    ],
    ids=lambda value: value[:25],
)
def test_what_cannot_be_meant_is_refused(write, config, message):
    with pytest.raises(HansieveError, match=message):
        Resolver(write("a.yaml", "extends: paper\n" + config))


@pytest.mark.parametrize(
    ("pattern", "is_found"),
    [
        *(
            (each, True)
            for each in ("(?<=远航)集團$", "^(?!企业).+团", "^(.+)+集团$", r"^(?P<a>\w)(?!(?P=a)).{1,2}团")
        ),
        *((each, False) for each in ("(?<!远航)集团", "^远航公司{e}", "^(.+)+公司$")),
    ],
)
def test_patterns_mean_what_they_do_in_re(firms, pattern, is_found):
    result = firms(f"{{attr: text, matches: '{pattern}'}}")(TEXT)
    assert result.clusters_strings == [["远航集团", "企业"]] * is_found


def test_a_pattern_that_would_never_end_is_stopped(firms):
    name = "公司" + "远航" * 30
    with pytest.raises(HansieveError, match=r"mine.yaml:3: this pattern ran for over 1 s on '公司远航"):
        firms("{attr: text, matches: '^(.|..)+公司$'}")(f"{name}成立了。企业生产茶叶。", {"mentions": [name]})


def test_the_presets_start_without_the_slow_imports():
    code = "import sys, hansieve; hansieve.Resolver(); print(*{'regex', 'cloudpickle'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "\n"


def test_a_config_on_another_drive_is_named_in_full(write, tmp_path, monkeypatch):
    def across_drives(*_):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    base = write("base/a.yaml", "extends: paper")
    write_config(tmp_path / "near.yaml", load_config(base), {}, [])
    monkeypatch.setattr(os.path, "relpath", across_drives)
    write_config(tmp_path / "far.yaml", load_config(base), {}, [])
    assert load_config(tmp_path / "near.yaml").config.extends == "base/a.yaml"
    assert load_config(tmp_path / "far.yaml").config.extends == base.as_posix()


PYTHON_RULE = "extends: tuned_sieves\nconditions: {firm: {attr: text, in: [企业]}}" + SIEVE.replace(
    "company", "is_group"
)


def test_a_resolver_and_its_python_conditions_go_to_a_new_process(write, request):
    request.addfinalizer(lambda: CUSTOM_CONDITIONS.pop("is_group"))
    ending = "集团"

    @hansieve.mention_condition
    def is_group(mention):
        return mention.text.endswith(ending)

    resolver = Resolver(write("a.yaml", PYTHON_RULE), knowledge={"names": {"远航集团": "ORG"}})
    expected = resolver(TEXT)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(resolver, TEXT).result().entities == expected.entities
    assert expected.clusters_strings == [["远航集团", "企业"]]


def test_spawned_workers_know_a_programs_conditions(write, tmp_path):
    write("a.yaml", PYTHON_RULE)
    write("in.jsonl", json.dumps({"text": TEXT}) + "\n")
    program = """
import multiprocessing, hansieve.cli
multiprocessing.set_start_method("spawn")
@hansieve.mention_condition
def is_group(mention):
    return mention.text.endswith("集团")
hansieve.cli.main(["resolve", "in.jsonl", "-c", "a.yaml", "-j", "2"])
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=tmp_path)
    assert json.loads(run.stdout or "{}").get("clusters_strings") == [["远航集团", "企业"]], run.stderr
