"""Adds up the documents' profiles as they come. Entities that go by the same names share one tally."""

from collections import Counter
from dataclasses import dataclass, field

from hansieve.collection.names import PERSON, NameForms
from hansieve.collection.profiles import DocumentProfile, EntityProfile
from hansieve.knowledge.facts import GeneralFacts, Profile
from hansieve.knowledge.terms import spelling
from hansieve.resolver import Resolver

Place = tuple[int, int]  # a document's number, and an offset into its text


@dataclass(eq=False, slots=True)
class Tally:
    """Those entities of the documents that have exactly these names. `main` says whom it counts for."""

    main: str
    is_local: bool  # it has no name that holds outside its document
    names: Counter[str] = field(default_factory=Counter)
    documents: Counter[int] = field(default_factory=Counter)  # the mentions in each
    types: Counter[str] = field(default_factory=Counter)
    genders: Counter[str] = field(default_factory=Counter)
    quotations: int = 0


@dataclass(eq=False, slots=True)
class SharedName:
    """A name that means one thing in every document."""

    first: Place
    last: Place
    documents: Counter[int] = field(default_factory=Counter)  # how often each says it
    tallies: list[Tally] = field(default_factory=list)


class Register:
    """Names are keyed by their folded spelling. `ties` may far outnumber entities, so it is a choice."""

    def __init__(self, resolver: Resolver, *, book: bool, ties: bool) -> None:
        self.is_book, self._keeps_ties = book, ties
        self.forms = NameForms(resolver.lexicon)
        facts = resolver.loaded.config.knowledge or GeneralFacts()
        self.given = {  # each name or alias of the user's, with its entry
            spelling(each): spelling(name)
            for name, stated in facts.names.items()
            for each in (name, *(stated.aliases if isinstance(stated, Profile) else ()))
        }
        self.apart = [set(map(spelling, group)) for group in facts.apart]
        self.spellings = {spelling(name): name for name in facts.names}
        self.ids: list[str] = []
        self.names: dict[str, SharedName] = {}
        self.tallies: dict[tuple[int | None, str, frozenset[str]], Tally] = {}
        self.ties: Counter[tuple[str, Tally, Tally]] = Counter()

    def add(self, document: DocumentProfile) -> None:
        tallies = [self._add_entity(entity, len(self.ids)) for entity in document.entities]
        self.ids.append(document.id)
        for kind, one, other, count in document.ties if self._keeps_ties else ():
            self.ties[kind, tallies[one], tallies[other]] += count

    def _add_entity(self, entity: EntityProfile, document: int) -> Tally:
        uses = [(spelling(written), written, use) for written, use in entity.names.items()]
        names = [name for name, _, _ in uses]
        shared = [name for name in names if self._is_shared(name, entity.type)]
        main = self._main(shared, entity.type) if shared else names[0]
        key = None if shared else document, main, frozenset(names)
        tally = self.tallies.setdefault(key, Tally(main, not shared))
        tally.documents[document] += entity.mentions
        tally.types[entity.type] += entity.mentions
        tally.genders[entity.gender] += entity.mentions
        tally.quotations += entity.quotations
        for name, written, use in uses:
            self.spellings.setdefault(name, written)
            if name in shared:
                known = self.names.setdefault(name, SharedName((document, use.first), (document, use.last)))
                known.first = min(known.first, (document, use.first))
                known.last = max(known.last, (document, use.last))
                known.documents[document] += use.count
                known.tallies += [tally] * (name not in tally.names)
            tally.names[name] += use.count
        return tally

    def _is_shared(self, name: str, name_type: str) -> bool:
        return self.is_book or name in self.given or self.forms.is_full(name, name_type)

    def _main(self, names: list[str], name_type: str) -> str:
        """A book's commonest name is its surest. Elsewhere 远航 may be short for two firms."""
        commonest, forms = names[0], self.forms
        if self.is_book or commonest in self.given:
            return commonest
        if name_type == PERSON and forms.surname(commonest):
            return next((name for name in names if commonest in forms.without_surname(name)), commonest)
        return max((name for name in names if forms.is_short_for(commonest, name)), key=len)
