"""A small annotated corpus in CoNLL-2012 form, made from templates, for tests that need trees."""

import random
import re

PEOPLE = [("王磊", "他"), ("李娜", "她"), ("陈刚", "他"), ("刘芳", "她"), ("赵强", "他"), ("孙丽", "她")]
PLACES = ["北京", "上海", "成都", "杭州", "西安"]
GOODS = ["电脑", "手机", "汽车", "茶叶"]

# Each word is `word tag tree name chain`.
TEMPLATES = [
    "{person} NR (TOP(IP(NP*) (PERSON) (0); 访问 VV (VP* * -; 了 AS * * -; {place} NR (NP*)) (GPE) (1)",
    "{pronoun} PN (TOP(IP(NP*) * (0); 很 AD (VP(ADVP*) * -; 喜欢 VV (VP* * -; {place} NR (NP*))) (GPE) (1)",
    "一 CD (TOP(IP(NP(QP* * (2; 家 M (CLP*)) * -; 公司 NN (NP*)) * 2);"
    " 生产 VV (VP* * -; {goods} NN (NP*)) * -",
    "该 DT (TOP(IP(NP(DP*) * (2; 公司 NN (NP*)) * 2); 邀请 VV (VP* * -; {person} NR (NP*)) (PERSON) (0)",
]


def document(name, sentences, speakers=None):
    """CoNLL text from sentences written like the templates; each gets its full stop here."""
    lines = [f"#begin document ({name}); part 000"]
    for sentence, speaker in zip(sentences, speakers or "-" * len(sentences), strict=True):
        for index, token in enumerate([*re.split(r"; ", sentence), "。 PU *)) * -"]):
            word, tag, tree, named, chain = token.split()
            lines.append(
                "\t".join([name, "0", str(index), word, tag, tree, "-", "-", "-", speaker, named, chain])
            )
        lines.append("")
    return "\n".join([*lines, "#end document", ""])


def corpus(documents, seed=0):
    chance = random.Random(seed)
    texts = []
    for number in range(documents):
        person, pronoun = chance.choice(PEOPLE)
        words = {
            "person": person,
            "pronoun": pronoun,
            "place": chance.choice(PLACES),
            "goods": chance.choice(GOODS),
        }
        texts.append(document(f"news/{number}", [template.format(**words) for template in TEMPLATES]))
    return "".join(texts)
