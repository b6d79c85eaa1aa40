"""Settles which names are one entity. Rules propose pairs, the surest rule first, and vetoes refuse some.

Equal names need no rule, since the register keeps each name once.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations

from hansieve.collection.names import PERSON
from hansieve.collection.register import Register, Tally

Pair = tuple[str, str]
_ESTABLISHED = 3  # uses in one document, after which a name that stays unlinked is taken to be someone else
_CLEAR_LEAD = 2  # how many times the runner-up's support settles a choice


@dataclass(eq=False)
class Group:
    """Names that are one entity, with the evidence of them all."""

    names: set[str]
    tallies: set[Tally]
    documents: Counter[int]
    types: Counter[str] = field(default_factory=Counter)
    genders: Counter[str] = field(default_factory=Counter)

    @property
    def type(self) -> str:
        return self.types.most_common(1)[0][0]


def gender_of(votes: Counter[str]) -> str:
    male, female = votes["male"], votes["female"]
    return "male" if male > _CLEAR_LEAD * female else "female" if female > _CLEAR_LEAD * male else ""


class Grouping:
    """`groups` has the group of each name, and `rules` the rule that first joined it to another."""

    def __init__(self, register: Register) -> None:
        self.register, self.forms = register, register.forms
        self.groups = {name: self._alone(name) for name in register.names}
        self.rules: dict[str, str] = {}
        self.links: Counter[Pair] = Counter()  # in how many documents the resolver made two names one
        for tally in register.tallies.values():
            for pair in combinations(sorted(tally.names.keys() & self.groups.keys()), 2):
                self.links[pair] += len(tally.documents)
        rules = BOOK_RULES if register.is_book else RULES
        spelt_alike = Counter(pair for rule in rules if rule in _BY_SPELLING for pair in rule(self))
        self.ambiguous = set(self._ambiguous(self.links + spelt_alike))
        for rule in rules:
            for pair in rule(self):
                if rule is given or not any(veto(self, *pair) for veto in VETOES):
                    self._join(*pair, rule.__name__)

    def _alone(self, name: str) -> Group:
        known = self.register.names[name]
        group = Group({name}, set(known.tallies), known.documents.copy())
        # Where it is only an alias, the entity's type and gender may be those of the wrong entity.
        for tally in [each for each in known.tallies if each.main == name] or known.tallies:
            group.types.update(tally.types)
            group.genders.update(tally.genders if tally.main == name else ())
        if gender := self.forms.gender(name):
            group.genders = Counter({gender: group.genders.total() + known.documents.total()})
        return group

    def _ambiguous(self, proposed: Counter[Pair]) -> Iterator[Pair]:
        """A short name that could stand for rival full ones goes only to one that has a clear lead."""
        support: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for pair, count in proposed.items():
            for short, full in (pair, pair[::-1]):
                is_full = self.forms.is_full(full, self.groups[full].type)
                if is_full and self.forms.is_short_for(short, full):
                    support[short][full] += count
        for short, fulls in support.items():
            leader, lead = fulls.most_common(1)[0]
            rivals = [full for full in fulls if not self.forms.are_alike(full, leader)]
            is_clear = all(lead >= _CLEAR_LEAD * fulls[rival] for rival in rivals)
            yield from ((short, full) for full in (rivals if is_clear else fulls))

    def _join(self, name: str, other: str, rule: str) -> None:
        kept, merged = sorted([self.groups[name], self.groups[other]], key=lambda each: -len(each.documents))
        if kept is merged:
            return
        kept.names |= merged.names
        kept.tallies |= merged.tallies
        kept.documents.update(merged.documents)
        kept.types.update(merged.types)
        kept.genders.update(merged.genders)
        self.groups.update(dict.fromkeys(merged.names, kept))
        self.rules.setdefault(name, rule)
        self.rules.setdefault(other, rule)

    def shortenings(self, shorten: Callable[[str], Iterable[str]], *, of_people: bool) -> list[Pair]:
        names = [name for name, group in self.groups.items() if (group.type == PERSON) == of_people]
        return [(short, name) for name in names for short in sorted(shorten(name)) if short in self.groups]

    def upheld_links(self) -> Iterator[tuple[Pair, int]]:
        """The pairs whose groups more documents join than keep apart, each with the number that join them."""
        for pair, _ in self.links.most_common():
            one, other = (self.groups[name] for name in pair)
            if one is not other:
                joining = {number for tally in one.tallies & other.tallies for number in tally.documents}
                parting = (one.documents.keys() & other.documents.keys()) - joining
                # The resolver often misses a name that is said once, so that counts for little.
                against = sum(min(one.documents[at], other.documents[at], _ESTABLISHED) for at in parting)
                if len(joining) * _ESTABLISHED > against:
                    yield pair, len(joining)


def given(state: Grouping) -> Iterable[Pair]:
    """The user's knowledge makes one an alias of the other."""
    return [pair for pair in state.register.given.items() if state.groups.keys() >= set(pair)]


def suffix(state: Grouping) -> Iterable[Pair]:
    """One is the other with a legal form or a kind of place: 远航科技有限公司, 杭州市."""
    return state.shortenings(state.forms.without_suffix, of_people=False)


def title(state: Grouping) -> Iterable[Pair]:
    """One is the other with a title: 林晓雯老师."""
    return state.shortenings(state.forms.without_title, of_people=True)


def surname(state: Grouping) -> Iterable[Pair]:
    """One is the other without the surname: 晓雯."""
    return state.shortenings(state.forms.without_surname, of_people=True)


def linked_often(state: Grouping) -> Iterable[Pair]:
    """Several documents make them one entity: at least half of those that have the rarer."""
    for pair, documents in state.upheld_links():
        if documents > 1 and 2 * documents >= min(len(state.groups[name].documents) for name in pair):
            yield pair


def linked_alike(state: Grouping) -> Iterable[Pair]:
    """A document makes them one entity, they have one type, and one looks like a short form of the other."""
    for pair, _ in state.upheld_links():
        short, long = sorted(pair, key=len)
        types = {state.groups[name].type for name in pair}
        # Elsewhere, the 国家队 of 克罗地亚国家队 is some other team.
        is_generic = not state.register.is_book and types != {PERSON} and long.endswith(short)
        if len(types) == 1 and state.forms.are_alike(*pair) and not is_generic:
            yield pair


def linked_only(state: Grouping) -> Iterable[Pair]:
    """One is never anything but an alias of the other, and they do not show two surnames."""
    for pair, _ in state.upheld_links():
        surnames = {state.forms.surname(name) for name in pair if state.groups[name].type == PERSON} - {""}
        for alias, owner in (pair, pair[::-1]):
            is_owned = all(tally.main in state.groups[owner].names for tally in state.groups[alias].tallies)
            if is_owned and len(surnames) < 2:
                yield pair


def new_office(state: Grouping) -> Iterable[Pair]:
    """The only two posts with some surname, where one gives way to the other for good within a chapter."""
    holders = defaultdict(list)
    for name in filter(state.forms.has_office, state.groups):
        holders[state.forms.surname(name)].append(name)
    known = state.register.names
    for names in holders.values():
        if len(names) == 2:
            earlier, later = sorted(names, key=lambda name: known[name].first)
            end, start = known[earlier].last, known[later].first
            is_passing = known[earlier].documents.total() * _CLEAR_LEAD <= known[later].documents.total()
            if end < start and end[0] == start[0] and is_passing:
                yield earlier, later


def given_apart(state: Grouping, name: str, other: str) -> bool:
    ours, theirs, register = state.groups[name].names, state.groups[other].names, state.register
    are_entries = all(any(each in register.given for each in names) for names in (ours, theirs))
    return are_entries or any(ours & apart and theirs & apart for apart in register.apart)


def other_gender(state: Grouping, name: str, other: str) -> bool:
    return {gender_of(state.groups[each].genders) for each in (name, other)} == {"male", "female"}


def other_family(state: Grouping, name: str, other: str) -> bool:
    """冠先生 is not 钱先生, nor 李四爷 祁大爷."""
    forms = state.forms
    if forms.title(name) == forms.title(other) != "" and not forms.are_alike(name, other):
        return True
    return _differ(state, (name, other), lambda each: forms.title(each) and forms.surname(each))


def other_generation(state: Grouping, name: str, other: str) -> bool:
    """钱少爷 is not 钱先生, but his son."""
    return _differ(state, (name, other), state.forms.generation)


def _differ(state: Grouping, pair: Pair, trait: Callable[[str], str]) -> bool:
    """Whether the names of both groups show this trait, and none show the same."""
    ours, theirs = (set(map(trait, state.groups[name].names)) - {""} for name in pair)
    return bool(ours and theirs) and not ours & theirs


def ambiguous(state: Grouping, name: str, other: str) -> bool:
    return (name, other) in state.ambiguous or (other, name) in state.ambiguous


_BY_SPELLING = (suffix, title, surname)
_BY_LINKS = (linked_often, linked_alike, linked_only)
RULES = (given, suffix, title, *_BY_LINKS)
BOOK_RULES = (given, *_BY_SPELLING, *_BY_LINKS, new_office)
VETOES = (given_apart, other_gender, other_family, other_generation, ambiguous)
