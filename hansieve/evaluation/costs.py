"""Sorts mistakes into classes, and measures what each class costs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from operator import sub

from hansieve.evaluation.metrics import Scores, Tally
from hansieve.evaluation.mistakes import Mistake, Review
from hansieve.lexicon.folding import fold


@dataclass(frozen=True)
class Selection:
    """The mistakes that agree with every field that is given. A sieve's name stands for all its rules."""

    type: str | None = None
    kind: str | None = None  # of the anaphor
    genre: str | None = None
    rule: str | None = None
    word: str | None = None

    def __call__(self, mistake: Mistake) -> bool:
        return (
            self.type in (None, mistake.type)
            and mistake.kind.startswith(self.kind or "")
            and self.genre in (None, mistake.genre)
            and (self.rule is None or f"{mistake.rule}.".startswith(f"{self.rule}."))
            and (self.word is None or fold(self.word) == mistake.word)
        )


@dataclass(frozen=True)
class Group:
    """A class of mistakes. Its `cost` is the CoNLL F1 that mending just these would gain."""

    type: str
    name: str
    cost: float
    members: list[tuple[Review, Mistake]]

    def sample(self, count: int) -> list[tuple[Review, Mistake]]:
        """Spread evenly, so that they do not all come from one document."""
        count = min(count, len(self.members))
        return [self.members[(2 * step + 1) * len(self.members) // (2 * count)] for step in range(count)]


def groups(reviews: Sequence[Review], by: str, wanted: Callable[[Mistake], bool]) -> list[Group]:
    """The wanted mistakes by one of their fields, the most costly first."""
    members: defaultdict[tuple[str, str], dict[int, list[Mistake]]] = defaultdict(dict)
    for number, each in enumerate(reviews):
        for mistake in filter(wanted, each.mistakes):
            members[mistake.type, getattr(mistake, by)].setdefault(number, []).append(mistake)
    before = [each.scores() for each in reviews]
    total = sum(before, Scores())

    def cost(mended: Mapping[int, Sequence[Mistake]]) -> float:
        after = sum((reviews[number].scores(its) for number, its in mended.items()), total)
        return _less(after, (before[number] for number in mended)).conll - total.conll

    found = [
        Group(*name, cost(its), [(reviews[number], each) for number in its for each in its[number]])
        for name, its in members.items()
    ]
    return sorted(found, key=lambda group: (-round(group.cost, 9), -len(group.members), group.name))


def _less(scores: Scores, parts: Iterable[Scores]) -> Scores:
    taken = sum(parts, Scores())
    return Scores(
        {name: Tally(*map(sub, astuple(scores[name]), astuple(taken[name]))) for name in scores.counts}
    )
