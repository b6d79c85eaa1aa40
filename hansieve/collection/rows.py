"""What users get of a collection: a row for each entity, and the ties between rows."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hansieve.collection.names import PERSON
from hansieve.collection.profiles import MEETS
from hansieve.collection.register import Register, Tally
from hansieve.collection.sieves import Group, Grouping, gender_of
from hansieve.knowledge.terms import SEVERAL_ALIASES


class Row(NamedTuple):
    """A named entity. `documents` has the number of its mentions in each document, by id.

    `joined_by` names the rule by which each alias holds in every document; any other alias holds only in
    its own. A row that `is_local` has no full name, and so belongs to one document.
    """

    name: str
    type: str
    gender: str
    aliases: tuple[str, ...]
    mentions: int
    quotations: int
    documents: dict[str, int]
    joined_by: dict[str, str]
    is_local: bool


class Tie(NamedTuple):
    """`source` "meets" `target` in so many paragraphs, or "speaks_to" it in so many quotations."""

    kind: str
    source: int  # an index of the collection's entities
    target: int
    weight: int


@dataclass(frozen=True)
class Collection:
    """The most mentioned entity comes first."""

    entities: tuple[Row, ...]
    ties: tuple[Tie, ...]

    def knowledge(self) -> dict[str, Any]:
        """The names that hold in every document, as `Resolver(knowledge=…)` takes them."""
        names = {}
        for row in self.entities:
            # Knowledge is found anywhere in a text, so one character would match inside other words.
            if not row.is_local and len(row.name) > 1:
                aliases = [
                    each for each in row.joined_by if len(each) > 1 and not SEVERAL_ALIASES.search(each)
                ]
                facts = {"type": row.type, "gender": row.gender, "aliases": aliases}
                names[row.name] = {key: value for key, value in facts.items() if value}
        return {"names": names}


@dataclass
class _Account:
    names: Counter[str] = field(default_factory=Counter)
    mains: Counter[str] = field(default_factory=Counter)
    documents: Counter[int] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    quotations: int = 0


def collection_of(
    register: Register, min_mentions: int = 1, types: frozenset[str] = frozenset()
) -> Collection:
    """With `types`, only the entities that have one of them."""
    grouping = Grouping(register)
    owners: dict[Tally, Group | Tally] = {
        tally: tally if tally.is_local else grouping.groups[tally.main] for tally in register.tallies.values()
    }
    accounts: defaultdict[Group | Tally, _Account] = defaultdict(_Account)
    for tally, owner in owners.items():
        _credit(tally, owner, accounts, grouping)
    rows = {owner: _row(owner, account, grouping) for owner, account in accounts.items()}
    kept = [
        owner
        for owner, row in sorted(rows.items(), key=lambda each: -each[1].mentions)
        if row.mentions >= min_mentions and (not types or row.type in types)
    ]
    numbers = {owner: number for number, owner in enumerate(kept)}
    ties: Counter[tuple[str, int, int]] = Counter()
    for (kind, one, other), count in register.ties.items():
        source, target = numbers.get(owners[one]), numbers.get(owners[other])
        if source is not None and target is not None and source != target:
            is_reversed = kind == MEETS and target < source
            ties[(kind, target, source) if is_reversed else (kind, source, target)] += count
    return Collection(
        tuple(rows[owner] for owner in kept), tuple(Tie(*tie, n) for tie, n in ties.most_common())
    )


def _credit(
    tally: Tally, owner: Group | Tally, accounts: defaultdict[Group | Tally, _Account], grouping: Grouping
) -> None:
    """An alias that the other documents overruled takes the mentions that say it to its own entity."""
    account, register = accounts[owner], grouping.register
    account.documents.update(tally.documents)
    account.mains[tally.main] += tally.documents.total()
    account.types.update(tally.types)
    account.quotations += tally.quotations
    for name, count in tally.names.items():
        group = grouping.groups.get(name, owner) if not tally.is_local else owner
        is_own_short_form = not register.is_book and register.forms.is_short_for(name, tally.main)
        if group is owner or is_own_short_form:
            account.names[name] += count
        else:
            accounts[group].names[name] += count
            for document, mentions in tally.documents.items():
                # The document may say the name for another of its entities too.
                moved = min(register.names[name].documents[document], count, mentions - 1)
                count -= moved
                account.documents[document] -= moved
                accounts[group].documents[document] += moved


def _row(owner: Group | Tally, account: _Account, grouping: Grouping) -> Row:
    register, group = grouping.register, owner if isinstance(owner, Group) else None
    main = (account.mains or account.names).most_common(1)[0][0]
    others = [name for name, _ in account.names.most_common() if name != main]
    name_type = (account.types or owner.types).most_common(1)[0][0]
    documents: Counter[str] = Counter()
    for number, mentions in sorted(account.documents.items()):
        documents[register.ids[number]] += mentions
    spelt = register.spellings
    return Row(
        spelt[main],
        name_type,
        gender_of(owner.genders) if name_type == PERSON else "",
        tuple(spelt[name] for name in others),
        documents.total(),
        account.quotations,
        dict(+documents),
        {spelt[name]: grouping.rules[name] for name in others if group and name in group.names},
        group is None,
    )
