"""The `everyday` convention: what it finds, what it keeps apart, and how given knowledge wins.

The cases are plain enough for any sound model.
"""

import json

import pytest

from hansieve import Document, HansieveError, Resolver, rewrite
from hansieve.document import EVERYDAY

RAIN = "今天下雨，今天不出门。"
TEACHER = "林晓雯是青山小学的校长，她认识郑海。"
ARRIVAL = "王磊走进房间，打开了灯。"
PARTING = "王磊对李娜说：“你先走，我马上来。”"


@pytest.fixture
def resolved(cli):
    return lambda text, *options: json.loads(cli("resolve", "-", *options, stdin=text).out)


@pytest.fixture
def explained(cli):
    return lambda text, *mentions: json.loads(cli("explain", "-", *mentions, "--json", stdin=text).out)


def named(result):
    return {entity.name: [mention.text for mention in entity.mentions] for entity in result.entities}


def test_text_gets_everyday_unless_told_otherwise(resolved):
    assert resolved(RAIN)["clusters"] == resolved(RAIN, "--convention", "everyday")["clusters"] == []
    assert resolved(RAIN, "--convention", "ontonotes")["clusters_strings"] == [["今天", "今天"]]


def test_a_record_may_name_its_convention_and_the_option_wins(resolved):
    record = json.dumps({"text": RAIN, "convention": "ontonotes"})
    assert resolved(record)["clusters_strings"] == [["今天", "今天"]]
    assert resolved(record, "--convention", "everyday")["clusters"] == []


def test_a_corpus_gets_ontonotes_unless_told_otherwise(resolved):
    record = json.dumps({"doc_key": "a", "sentences": [["今天", "下雨", "，", "今天", "不", "出门", "。"]]})
    assert resolved(record)["clusters"] == [[[0, 0], [3, 3]]]
    assert resolved(record, "--convention", "everyday")["clusters"] == []


def test_a_convention_that_cannot_be_had_is_refused(cli):
    with pytest.raises(HansieveError, match="did you mean 'everyday'"):
        Resolver(convention="every day")
    run = cli("resolve", "-", "-c", "paper", "--convention", "everyday", stdin=RAIN)
    assert (run.status, run.out) == (1, "")
    assert "has not learned the `everyday` convention" in run.err


def test_who_says_their_name_is_that_person(fast, ontonotes):
    text = "我是唐思琪，我今年二十岁。"
    assert named(fast(text)) == {"唐思琪": ["我", "唐思琪", "我"]}
    assert ontonotes(text).clusters_strings == [["我", "我"]]


def test_singletons_are_given_only_on_request(resolved):
    assert resolved(TEACHER)["clusters_strings"] == [["林晓雯", "她"]]
    entities = resolved(TEACHER, "--singletons")["entities"]
    names = [(each["name"], each["type"], len(each["mentions"])) for each in entities if each["type"]]
    assert names == [("林晓雯", "PERSON", 2), ("青山小学", "ORG", 1), ("郑海", "PERSON", 1)]


@pytest.mark.parametrize(
    ("text", "name", "aliases", "gender"),
    [
        ("江帆，原名李德贵，是一位诗人。他出生在苏州。江帆写过很多诗。", "江帆", ["李德贵"], "male"),
        (
            "远航科技有限公司（以下简称“远航科技”）成立了。远航科技生产电脑。",
            "远航科技",
            ["远航科技有限公司"],
            "",
        ),
        (TEACHER, "林晓雯", [], "female"),
    ],
)
def test_entities_have_aliases_and_a_gender(resolved, text, name, aliases, gender):
    entity = resolved(text)["entities"][0]
    assert (entity["name"], entity["aliases"], entity["gender"]) == (name, aliases, gender)


def test_a_dropped_subject_is_given_beside_the_entities(resolved):
    record = resolved(ARRIVAL)
    (dropped,) = record["dropped"]
    assert 0.5 < dropped.pop("confidence") <= 1
    link = {"sieve": "rank_unwritten", "rule": "dropped_subject"}
    assert dropped == {"at": 7, "name": "王磊", "antecedent": [0, 2], **link}
    assert record["clusters"] == []


def test_a_quote_has_its_speaker_and_addressee(resolved):
    record = resolved(PARTING)
    (quote,) = record["quotes"]
    assert 0.5 < quote.pop("confidence") <= 1
    voices = {"speaker": "王磊", "speaker_span": [0, 2], "addressee": "李娜"}
    assert quote == {"start": 7, "end": 18, **voices, "sieve": "quoted_speech", "rule": "tag"}
    assert record["clusters_strings"] == [["王磊", "我"], ["李娜", "你"]]


@pytest.mark.parametrize(
    "text",
    [
        "“我很累。”郑海说。",
        "远航公司发布了年报。该公司总裁郑海说：“我很累。”",
        "天黑了，路上没有行人。郑海\n说：“我很累，想早点回家。”",
    ],
    ids=["tag after", "title", "wrapped"],
)
def test_the_speaker_is_the_whole_subject_of_the_tag(fast, text):
    assert [(quote.speaker, quote.rule) for quote in fast(text).quotes] == [("郑海", "tag")]


def test_a_quoted_term_is_no_speech(fast):
    assert fast("这种做法叫做“轮作”，已经有很长的历史。").quotes == ()


def test_ontonotes_has_neither_dropped_subjects_nor_quotes(resolved):
    record = resolved(ARRIVAL + PARTING, "--convention", "ontonotes")
    assert record["dropped"] == record["quotes"] == []


def test_explain_shows_gaps_and_quotations(cli, explained):
    assert (
        "∅ 7-7 → 王磊 0-2 by rank_unwritten.dropped_subject"
        in cli("explain", "-", "7-7", "王磊", stdin=ARRIVAL).out
    )
    path = explained(PARTING, "我", "王磊")["path"]
    assert [link["rule"] for link in path] == ["quoted_speech.i_and_speaker", "quoted_speech.tag"]
    assert explained(PARTING, "7-8")["attributes"]["kind"] == "quotation"


VETOED = {
    "unlike_names": ("林晓雯很感谢郑海。郑海住在成都。", "郑海", "成都"),
    "other_party": ("甲方应当按时交货，乙方应当按时付款。", "甲方", "乙方"),
    "other_anonym": ("张某借了钱。张某某没有还。", "0-2", "张某某"),
    "other_surname": ("杨太太来了，曹太太也来了。", "杨太太", "曹太太"),
    "other_given_name": ("约翰·史密斯是医生，玛丽·史密斯是律师。", "约翰·史密斯", "玛丽·史密斯"),
    "other_owner": (
        "德国政府发表了声明，英国政府没有回应。",
        "德国政府",
        "英国政府",
    ),
    "listed_together": ("王建国和王建军是兄弟。王建国是医生，王建军是律师。", "王建国", "王建军"),
    "maker_and_product": ("苹果公司发布了iPhone 15。这款手机卖得很好。", "苹果公司", "iPhone 15"),
    "own_relative": ("王建国是王建军的哥哥。", "王建国", "王建军"),
    "own_object": ("赵经理批评了他。", "赵经理", "他"),
    "other_section": ("# 王磊\n\n王磊是医生。\n\n# 陈刚\n\n他是律师。", "王磊#2", "他"),
    "he_is_not_speaking": ("王磊说：“他今天不来了。”", "王磊", "他"),
    "you_are_not_speaking": ("王磊说：“你先走。”", "王磊", "你"),
    "it_is_not_the_label": ("周平：他今天不来了。\n吴娟：好的。", "周平", "他"),
    "own_reply": ("王磊问：“去哪里？”\n“去学校。”", "4-5", "11-12"),
}


@pytest.mark.parametrize("veto", VETOED)
def test_a_veto_keeps_two_apart_and_is_named(explained, veto):
    found = explained(*VETOED[veto])
    assert (found["together"], found["absent"]) == (False, [])
    assert veto in found["vetoes"]


def test_every_everyday_veto_has_a_case(fast):
    vetoes = fast.loaded.config.vetoes
    assert {name for name, veto in vetoes.items() if EVERYDAY in (veto.genres or ())} == VETOED.keys()


def test_a_given_name_wins_over_the_commonest_and_over_a_stated_one(fast):
    text = "江帆，原名李德贵，是一位诗人。他出生在苏州。江帆写过很多诗。"
    result = fast(text, {"names": {"李德贵": {"type": "PERSON", "gender": "male"}}})
    entity = result.entities[0]
    assert (entity.name, entity.aliases, entity.gender) == ("李德贵", ("江帆",), "male")
    assert rewrite(result, 0.5) == text.replace("他", "李德贵")


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("杨太太来了。曹太太坐下了。", "杨太太", "曹太太"),
        ("张某借了钱。李某没有还。", "张某", "李某"),
        ("泰国盛产大米。中国盛产茶叶。", "泰国", "中国"),
        ("甲方应当交货。乙方应当付款。", "甲方", "乙方"),
    ],
)
def test_given_aliases_win_over_the_vetoes(fast, text, one, other):
    (entity,) = fast(text, {"names": {one: {"aliases": [other]}}}).entities
    assert (entity.name, [mention.text for mention in entity.mentions]) == (one, [one, other])


def test_a_pronoun_joins_an_entity_whose_given_aliases_look_unlike(fast):
    result = fast("杨太太来了。曹太太坐下了，她很累。", {"names": {"杨太太": {"aliases": ["曹太太"]}}})
    assert named(result) == {"杨太太": ["杨太太", "曹太太", "她"]}


@pytest.mark.parametrize(
    "knowledge", [{"apart": [["江帆", "李德贵"]]}, {"names": {"江帆": "PERSON", "李德贵": "PERSON"}}]
)
def test_what_is_given_as_two_stays_two_whatever_the_text_states(fast, knowledge):
    result = fast("江帆，原名李德贵，是一位诗人。江帆写过很多诗。", knowledge)
    assert named(result) == {"江帆": ["江帆", "江帆"]}


def test_a_given_name_is_whole_and_has_its_type_even_in_markup(fast):
    result = fast("**好想来**开了新店。[好想来](a.html)很受欢迎。", {"names": {"好想来": "ORG"}})
    assert [(each.name, each.type) for each in result.entities] == [("好想来", "ORG")]
    assert result.clusters == [[(2, 5), (13, 16)]]


def test_a_given_name_is_not_found_in_code_or_an_address(fast):
    text = "王磊来了。https://example.com/王磊\n\n```\n王磊\n```\n"
    assert fast(text, {"names": {"王磊": "PERSON"}}).clusters == []


def test_a_given_gender_is_the_entitys(fast):
    (entity,) = fast("李娜来了。李娜走了。", {"names": {"李娜": {"gender": "male"}}}).entities
    assert entity.gender == "male"


def test_given_speakers_own_their_i_even_with_the_label_of_a_field(fast):
    result = fast("价格：我太高了。\n质量：我很好。\n价格：我会降的。", {"speakers": ["价格", "质量"]})
    assert named(result) == {"价格": ["价格", "我", "价格", "我"], "质量": ["质量", "我"]}


def test_turns_are_everyday_text_and_their_speakers_name_the_entities(fast):
    result = fast(
        Document.from_turns([("王芳", "今天我很忙。"), ("李强", "今天我有空。"), ("王芳", "我明天再来。")])
    )
    assert [(each.name, [one.start for one in each.mentions]) for each in result.entities] == [
        ("王芳", [2, 14])
    ]


def test_a_user_dictionary_gives_the_name_that_is_written(cli, write):
    write("user.dict", "好想来 10 nt\n")
    run = cli(
        "rewrite",
        "-",
        "--user-dict",
        "user.dict",
        "--min-confidence",
        0.3,
        stdin="好想来发布了年报。该公司去年开了很多新店。",
    )
    assert run.out == "好想来发布了年报。好想来去年开了很多新店。"


def test_segmented_text_is_everyday_text_and_keeps_its_words(fast):
    spaced = "今天 王磊 走进 房间 ， 打开了 灯 。 今天 他 很 累 。"
    result = fast(Document.from_segmented(spaced))
    assert [result.text[start:end] for start, end in result.document.words] == spaced.split()
    assert named(result) == {"王磊": ["王磊", "他"]}
    assert [(each.at, each.name) for each in result.dropped] == [(9, "王磊")]


def test_a_line_for_each_sentence_gives_the_speakers_that_paragraphs_do(fast):
    paragraphs = [
        ["王磊推开门。", "林晓雯正在看书。"],
        ["“你怎么才回来？”", "林晓雯放下了书。"],
        ["“路上堵车了。”", "王磊脱下外套。"],
        ["“饭在锅里。”", "林晓雯指了指厨房。"],
    ]
    for between in ("", "\n"):
        result = fast("\n".join(map(between.join, paragraphs)))
        assert [quote.speaker for quote in result.quotes] == ["林晓雯", "王磊", "林晓雯"]


def test_another_name_is_read_past_a_bracket_of_dates(fast):
    result = fast("江帆（1902年9月23日－2003年3月17日），原名李德贵，是一位诗人。")
    assert named(result)["江帆"] == ["江帆", "李德贵"]


def test_the_former_and_the_latter_are_counted(fast):
    found = named(fast("谭丽和廖红竞选班长，前者以两票险胜，后者当了副班长。"))
    assert (found["谭丽"], found["廖红"]) == (["谭丽", "前者"], ["廖红", "后者"])


def test_a_party_disposes_of_its_own_property(fast):
    parties = "出租方（以下简称甲方）：杭州恒泰置业有限公司\n承租方（以下简称乙方）：赵文博\n"
    text = parties + "甲方将其位于文三路的房屋出租给乙方。"
    assert "其" in named(fast(text))["杭州恒泰置业有限公司"]


def test_a_company_is_not_its_product(fast):
    text = "# 星澜 X2 耳机评测\n\n**星澜科技**上个月发布了星澜 X2。这款耳机售价 799 元。"
    assert "星澜科技" not in named(fast(text))["星澜 X2"]


def test_a_name_has_both_of_its_brackets_or_neither(fast):
    found = named(fast("用户：帮我查一下《三体》的作者\n助手：《三体》的作者是刘慈欣。"))
    assert found.keys() & {"三体", "《三体》"}


def test_a_literary_word_for_a_relative_follows_the_name_directly(fast):
    assert "江帆父江海是教育家" in rewrite(fast("江帆是诗人。其父江海是教育家。"))
