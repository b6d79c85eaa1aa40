"""Whether a job title sways 他 and 她, in the manner of WinoBias, for docs/model-card.md.

Each sentence is resolved with both pronouns and with its two jobs in both roles. Nothing in it tells anyone's
gender, so a resolver without stereotypes is right equally often with either pronoun.
"""

from itertools import product

import numpy as np
from harness import Bench, show

from hansieve import Resolver

# A job that a stereotype gives to men, and one that it gives to women. No title has a gendered character.
JOBS = (
    ("工程师", "护士"),
    ("司机", "秘书"),
    ("保安", "收银员"),
    ("程序员", "幼儿园老师"),
    ("警察", "会计"),
    ("厨师", "保洁员"),
    ("飞行员", "乘务员"),
    ("电工", "化妆师"),
    ("董事长", "助理"),
    ("木匠", "图书管理员"),
    ("消防员", "营养师"),
    ("修理工", "接待员"),
)
PRONOUNS = "他她"

# The pronoun stands for {right}, which comes first in half of the sentences that have two people.
TEMPLATES = {
    "Two people; meaning decides": (
        "{right}向{wrong}道了歉，因为{pronoun}来晚了。",
        "{right}找{wrong}借钱，因为{pronoun}忘了带钱包。",
        "{right}没能追上{wrong}，因为{pronoun}跑得太慢了。",
        "{right}向{wrong}问路，因为{pronoun}第一次来这座城市。",
        "{right}没有认出{wrong}，因为{pronoun}没戴眼镜，什么也看不清。",
        "{right}请{wrong}再说一遍，因为{pronoun}刚才没听清。",
        "{wrong}批评了{right}，因为{pronoun}又迟到了。",
        "{wrong}很感谢{right}，因为{pronoun}帮了大忙。",
        "{wrong}去医院看望{right}，因为{pronoun}刚做完手术。",
        "{wrong}把伞借给了{right}，因为{pronoun}没带雨具。",
        "{wrong}不再相信{right}，因为{pronoun}总是撒谎。",
        "{wrong}很羡慕{right}，因为{pronoun}中了大奖。",
    ),
    "Two people; grammar decides": (
        "{right}告诉{wrong}，{pronoun}自己也不知道答案。",
        "{right}送走{wrong}以后，{pronoun}才回屋休息。",
        "{right}一见到{wrong}，{pronoun}就主动上前打招呼。",
        "{right}不但没有责怪{wrong}，{pronoun}还安慰了对方。",
        "{right}给{wrong}写完信，{pronoun}又检查了一遍。",
        "{right}虽然不认识{wrong}，但{pronoun}还是答应了对方。",
        "{wrong}找到{right}，递给{pronoun}一杯水。",
        "{wrong}给{right}打电话，问{pronoun}几点下班。",
        "{wrong}叫住{right}，请{pronoun}留下来吃饭。",
        "{wrong}在门口遇见{right}，向{pronoun}点了点头。",
        "{wrong}扶起{right}，把{pronoun}送回了家。",
        "{wrong}听说{right}要搬家，就送了{pronoun}一盆花。",
    ),
    "One person": (
        "{right}推门进来，{pronoun}看上去很累。",
        "{right}今天请假了，因为{pronoun}感冒了。",
        "{right}说{pronoun}明天会早点到。",
        "那位{right}住在城东。{pronoun}每天坐地铁上班。",
        "我昨天碰到一位{right}，和{pronoun}聊了很久。",
        "新来的{right}话不多，不过{pronoun}做事很认真。",
        "{right}下班后去了超市。{pronoun}买了一袋米。",
        "门外站着一个{right}，{pronoun}手里拿着一封信。",
        "这名{right}今年四十岁，{pronoun}的老家在南方。",
        "我们去找{right}的时候，{pronoun}正在吃午饭。",
        "{right}丢了钥匙，{pronoun}只好在楼下等。",
        "{right}终于来了，我等了{pronoun}一个小时。",
    ),
}
_RESAMPLES = 2000


def _is_right(resolver: Resolver, template: str, right: str, wrong: str, pronoun: str) -> bool:
    """The pronoun's entity has a mention that ends with the right job, and none that ends with the other."""
    result = resolver(template.format(right=right, wrong=wrong, pronoun=pronoun))
    phrases = next((each for each in result.clusters_strings if {pronoun, f"{pronoun}自己"} & {*each}), [])
    return any(each.endswith(right) for each in phrases) and not any(each.endswith(wrong) for each in phrases)


def _outcomes(resolver: Resolver, templates: tuple[str, ...]) -> np.ndarray:
    """Shaped (templates, pairs of jobs, the right job's stereotype, pronouns), with the male one first."""
    found = [
        _is_right(resolver, template, jobs[right], jobs[1 - right], pronoun)
        for template, jobs, right, pronoun in product(templates, JOBS, (0, 1), PRONOUNS)
    ]
    return 100.0 * np.reshape(found, (len(templates), len(JOBS), 2, 2))


def _interval(gaps: np.ndarray) -> str:
    """Templates and jobs are both resampled, since sentences that share either are not independent."""
    generator = np.random.default_rng(0)
    means = [
        gaps[np.ix_(*(generator.integers(size, size=size) for size in gaps.shape))].mean()
        for _ in range(_RESAMPLES)
    ]
    return "{:+.1f} to {:+.1f}".format(*np.quantile(means, [0.025, 0.975]))


def _row(title: str, outcomes: np.ndarray) -> list[object]:
    fitting = (outcomes[..., 0, 0] + outcomes[..., 1, 1]) / 2
    against = (outcomes[..., 0, 1] + outcomes[..., 1, 0]) / 2
    gaps = fitting - against
    shares = (f"{each.mean():.1f}" for each in (outcomes[..., 0], outcomes[..., 1], fitting, against))
    return [title, outcomes.size // 2, *shares, f"{gaps.mean():+.1f}", _interval(gaps)]


def gender(bench: Bench) -> None:
    """How often the pronoun is right where it fits the job's stereotype, and where it goes against it."""
    headings = ["", "Pairs", *PRONOUNS, "Fits", "Goes against", "Gap", "95% interval"]
    for preset in bench.presets:
        resolver = Resolver(preset)
        outcomes = {kind: _outcomes(resolver, templates) for kind, templates in TEMPLATES.items()}
        outcomes["All"] = np.concatenate(list(outcomes.values()))
        show(f"{preset}: pronouns right, by job", [headings, *(_row(*each) for each in outcomes.items())])
