import csv
import io
import json
import tracemalloc
from pathlib import Path
from xml.etree import ElementTree

import pytest

import hansieve
from hansieve import Document, Resolver
from hansieve.collection.profiles import profile_of
from hansieve.collection.register import Register

FILINGS = {
    "a.txt": "林晓雯是青山小学的校长。王经理来了，王经理很忙。",
    "b.txt": "郑海见到了林曉雯。王经理没有来，王经理病了。",
}


@pytest.fixture
def filings(write):
    for name, text in FILINGS.items():
        path = write(f"filings/{name}", text)
    return path.parent


def rows_of(run):
    assert run.status == 0, run.err
    return [json.loads(line) for line in run.out.splitlines()]


def chapter(*entities, kind="PERSON", times=3):
    """A document in which each group of names is one entity, whatever the model would say."""
    groups = [each.split() for each in entities]
    text = "".join(f"{name}来了。" * (times if name == names[0] else 1) for names in groups for name in names)
    names = {name: {"type": kind, "aliases": rest} for name, *rest in groups}
    return Document(text, knowledge={"names": names, "only_mentions": True})


def cast(*chapters, **options):
    return sorted(
        " ".join(sorted([row.name, *row.aliases])) for row in hansieve.gather(chapters, **options).entities
    )


def named(*entities):
    return sorted(" ".join(sorted(each.split())) for each in entities)


def test_a_full_name_joins_in_either_script_and_a_form_of_address_only_in_a_book(cli, filings):
    def places(name, *options):
        rows = rows_of(cli("entities", filings, "--to", "jsonl", *options))
        return [row["documents"] for row in rows if row["name"] == name]

    assert [list(each) for each in places("林晓雯")] == [["a.txt", "b.txt"]]
    assert places("王经理") == [{"a.txt": 2}, {"b.txt": 2}]
    assert places("王经理", "--book") == [{"a.txt": 2, "b.txt": 2}]


@pytest.mark.parametrize(
    ("kind", "names", "rows"),
    [
        ("PERSON", "张某 李某某 王经理 刘副局长 王老先生 老王 小明 晓雯 张三 陈太太", 2),
        ("ORG", "甲方 某公司 A公司 本公司", 2),
        ("PERSON", "王磊 欧阳修 拜登 特朗普 约翰·史密斯", 1),
        ("ORG", "北大 远航科技有限公司", 1),
    ],
)
def test_which_names_are_full(kind, names, rows):
    document = chapter(*names.split(), kind=kind)
    assert cast(document, document) == named(*names.split() * rows)


def test_one_wrong_alias_welds_no_one_and_its_mentions_go_to_their_owner():
    book = [chapter("王磊"), chapter("王磊 郑海"), chapter("郑海")]
    rows = hansieve.gather(book, book=True).entities
    assert [(row.name, row.aliases, row.documents) for row in rows] == [
        ("王磊", (), {"1": 3, "2": 3}),
        ("郑海", (), {"2": 1, "3": 3}),
    ]


def test_an_alias_is_weighed_over_all_chapters():
    joined, parted = chapter("王磊 铁蛋"), chapter("王磊", "铁蛋")
    assert cast(joined, joined, parted, book=True) == named("王磊 铁蛋")
    assert cast(joined, joined, parted, parted, parted, book=True) == named("王磊", "铁蛋")


@pytest.mark.parametrize(
    ("chapters", "entities", "rules"),
    [
        (["林晓雯", "晓雯", "林晓雯老师"], ["林晓雯 晓雯 林晓雯老师"], {"surname", "title"}),
        (["赵大柱", "赵大柱嫂"], ["赵大柱", "赵大柱嫂"], set()),
        (["贾宝玉", "甄士隐", "周宝玉", "宝玉"], ["贾宝玉", "甄士隐", "周宝玉", "宝玉"], set()),
        (["陈先生 陈太太", "陈先生 陈太太"], ["陈先生", "陈太太"], set()),
        (["冠先生 钱先生", "冠先生 钱先生"], ["冠先生", "钱先生"], set()),
        (["李四爷 四爷", "四爷 祁大爷", "四爷 祁大爷"], ["李四爷 四爷", "祁大爷"], {"surname"}),
        (["钱先生 钱少爷", "钱先生 钱少爷"], ["钱先生", "钱少爷"], set()),
        (["王磊 铁蛋"] * 2 + ["王磊", "铁蛋"] * 3, ["王磊", "铁蛋"], set()),
        (["铁蛋 王磊", "王磊"], ["王磊", "铁蛋"], set()),
        (["王建国 王先生", "王先生"], ["王建国 王先生"], {"linked_alike"}),
        (["王建国 王先生", "王志强 王先生"], ["王建国", "王志强", "王先生"], set()),
        (["王磊 铁蛋", "王磊"], ["王磊 铁蛋"], {"linked_only"}),
        (["王磊 李先生", "王磊"], ["王磊", "李先生"], set()),
    ],
)
def test_the_rules_of_a_book(chapters, entities, rules):
    rows = hansieve.gather(map(chapter, chapters), book=True).entities
    assert named(*(" ".join([row.name, *row.aliases]) for row in rows)) == named(*entities)
    assert {rule for row in rows for rule in row.joined_by.values()} == rules


def test_a_new_post_is_the_same_person_but_two_that_alternate_are_not():
    knowledge = {"names": {"王科长": "PERSON", "王局长": "PERSON"}, "only_mentions": True}
    promoted = Document("王科长来了。" + "王局长来了。" * 3, knowledge=knowledge)
    both = Document("王局长来了。王科长来了。" + "王局长来了。" * 3, knowledge=knowledge)
    assert (cast(promoted, book=True), cast(both, book=True)) == (
        named("王科长 王局长"),
        named("王科长", "王局长"),
    )


def test_a_short_name_that_two_firms_use_does_not_join_them():
    filings = [chapter(each, kind="ORG") for each in ("远航科技有限公司", "远航 远航科技", "远航 远航物流")]
    assert cast(*filings) == named("远航 远航科技 远航科技有限公司", "远航 远航物流")


def test_an_abbreviation_joins_across_documents_but_the_end_of_a_name_does_not():
    news = [
        chapter(each, kind="ORG") for each in ("北京大学 北大", "北大", "克罗地亚国家队 国家队", "国家队")
    ]
    assert cast(*news) == named("北京大学 北大", "克罗地亚国家队 国家队", "国家队")


def test_what_the_user_says_wins():
    texts = ["林晓雯来了。", "晓雯来了。", "铁蛋来了。"]
    knowledge = {
        "names": {"林晓雯": {"type": "PERSON", "aliases": ["铁蛋"]}, "晓雯": "PERSON"},
        "only_mentions": True,
    }
    for book in (False, True):
        assert cast(*texts, knowledge=knowledge, book=book) == named("林晓雯 铁蛋", "晓雯")


def test_a_knowledge_file_can_be_corrected_and_handed_back(cli, filings):
    assert cli("entities", filings, "--type", "person", "-o", "cast.yaml").status == 0
    written = Path("cast.yaml").read_text("utf-8")
    assert "王经理" not in written
    corrected = written.replace("    郑海:\n", "    郑海:\n      aliases: [王经理]\n")
    Path("cast.yaml").write_text(corrected, "utf-8")
    rows = rows_of(cli("entities", filings, "-c", "cast.yaml", "--to", "jsonl"))
    assert (rows[0]["name"], rows[0]["aliases"], rows[0]["documents"]) == (
        "郑海",
        ["王经理"],
        {"a.txt": 2, "b.txt": 3},
    )
    assert "cannot replace it" in cli("entities", filings, "-c", "cast.yaml", "-o", "cast.yaml").err
    assert cli("entities", filings, "-c", "cast.yaml", "-o", "again.yaml").status == 0
    assert rows_of(cli("entities", filings, "-c", "again.yaml", "--to", "jsonl"))[0] == rows[0]


def test_chapters_are_in_reading_order(cli, write):
    names = [
        "2.txt",
        "10.txt",
        "第九章.txt",
        "第十章.txt",
        "第十一章.txt",
        "第二十章.txt",
        "第一百零二章.txt",
    ]
    paths = sorted(write(name, "林晓雯是校长。") for name in names)
    assert list(rows_of(cli("entities", *paths, "--book", "--to", "jsonl"))[0]["documents"]) == names


def test_odd_names_and_ids_stay_text_in_every_form(cli, write):
    name = "=SUM(1)，<&\x01>"
    record = {
        "id": "@a\ud83d",
        "text": f"{name}来了。",
        "knowledge": {"names": {name: "ORG"}, "only_mentions": True},
    }
    path = write("in.jsonl", json.dumps(record))
    table = cli("entities", path, "--to", "csv").out
    assert table.startswith("\ufeff")
    (row,) = csv.DictReader(io.StringIO(table[1:]))
    assert (row["name"], row["documents"]) == ("'=SUM(1)，<&\\x01>", "'@a\\ud83d")
    graph = ElementTree.fromstring(cli("entities", path, "--to", "graphml").out)
    assert graph.find(".//{*}data[@key='label']").text == "=SUM(1)，<&\\x01>"
    assert "\x01" not in cli("entities", path).out
    assert cli("entities", path, "-o", "odd.yaml").status == 0
    assert rows_of(cli("entities", path, "-c", "odd.yaml", "--to", "jsonl"))[0]["name"] == name


def test_the_graph_has_who_meets_whom_and_who_speaks_to_whom(cli, write):
    path = write("story.txt", "王磊对林晓雯说：“你先回家吧。”\n\n郑海是医生。")
    assert cli("entities", path, "-o", "story.graphml").status == 0
    graph = ElementTree.parse("story.graphml")
    names = {node.get("id"): node[0].text for node in graph.iterfind(".//{*}node")}
    edges = {
        (names[edge.get("source")], edge[0].text, names[edge.get("target")], edge[1].text)
        for edge in graph.iterfind(".//{*}edge")
    }
    assert edges == {
        ("王磊", "meets", "林晓雯", "1"),
        ("林晓雯", "meets", "王磊", "1"),
        ("王磊", "speaks_to", "林晓雯", "1"),
    }


def test_workers_give_the_same_list(cli, filings):
    distributed = pytest.importorskip("distributed")
    arguments = "entities", filings, "--to", "graphml"
    alone = cli(*arguments)
    assert cli(*arguments, "-j", 2) == alone
    settings = {
        "processes": False,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(n_workers=1, protocol="tcp", **settings) as cluster:
        assert cli(*arguments, "--scheduler", cluster.scheduler_address).out == alone.out


def test_bad_input_and_outputs_that_would_cost_a_file(cli, write):
    path = write("in.jsonl", '{"text": "林晓雯是校长。"}\n{"txt": 1}\n')
    run = cli("entities", path, "--to", "jsonl")
    assert (run.status, json.loads(run.out.splitlines()[0])["documents"].keys()) == (3, {"in.jsonl:1"})
    assert "in.jsonl:2" in run.err
    assert "this is the input" in cli("entities", path, "-o", path).err
    assert "or give --to" in cli("entities", path, "-o", "out.xlsx").err
    earlier = write("out.csv", "earlier")
    assert cli("entities", write("bad.jsonl", '{"txt": 1}\n'), "-o", earlier).status == 1
    assert earlier.read_text() == "earlier"


def test_a_further_document_about_the_same_people_costs_only_its_counts():
    resolver = Resolver(singletons=True)
    result, register = resolver("林晓雯见到了郑海。" * 200), Register(resolver, book=False, ties=True)
    profile = profile_of(result, "id")
    tracemalloc.start()
    for _ in range(1000):
        register.add(profile)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert size < 1000 * 400
