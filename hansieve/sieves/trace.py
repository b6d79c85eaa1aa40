"""One run of the engine, kept so that it can be asked what happened, and what it saw at any moment."""

from functools import cached_property, partial

from hansieve.document import Span
from hansieve.mention.table import Mentions
from hansieve.sieves.linkage import Linkage
from hansieve.sieves.rules import Filter, Sieve, passing
from hansieve.sieves.scores import PAIR_SCORES, pair_scores
from hansieve.sieves.vetoes import Vetoes


def sieve_of(rule: str) -> str:
    return rule.partition(".")[0]


def objecting(state: Linkage, one: int, other: int, exempt: frozenset[str] = frozenset()) -> list[str]:
    """Every veto that keeps these rows' entities apart."""
    vetoes, found = state.once("vetoes", lambda: Vetoes(state)), list[str]()
    while name := vetoes.objecting(one, other, exempt.union(found)):
        found.append(name)
    return found


class Trace:
    """Spans count the code points of the document's text."""

    def __init__(self, candidates: Mentions, scored: Mentions, state: Linkage) -> None:
        self.candidates = candidates
        self.scored = scored  # those that the early filters left, with the pruner's scores
        self.state = state

    @cached_property
    def row_at(self) -> dict[Span, int]:
        """The mentions that survived pruning."""
        return {span: row for row, span in enumerate(self.state.mentions.text_spans)}

    @cached_property
    def pruned_by(self) -> dict[Span, Filter]:
        """For each pruned candidate, the first filter that matched it."""
        found: dict[Span, Filter] = {}
        for each in reversed(self.state.rulebook.filters):
            seen = self.seen_by(each)
            found |= {seen.text_spans[row]: each for row in passing(seen, each.terms, seen.phrase_rows)}
        return found

    def seen_by(self, each: Filter) -> Mentions:
        return self.candidates if each in self.state.rulebook.early_filters else self.scored

    def path(self, one: int, other: int) -> list[int]:
        """The numbers of the edges that lead from one row to another of its entity."""
        neighbours: dict[int, list[tuple[int, int]]] = {}
        for number, edge in enumerate(self.state.edges):
            neighbours.setdefault(edge.anaphor, []).append((edge.antecedent, number))
            neighbours.setdefault(edge.antecedent, []).append((edge.anaphor, number))
        towards, pending = {other: (other, -1)}, [other]
        while one not in towards:
            row = pending.pop()
            for neighbour, number in neighbours[row]:
                if neighbour not in towards:
                    towards[neighbour] = row, number
                    pending.append(neighbour)
        path = []
        while one != other:
            one, number = towards[one]
            path.append(number)
        return path

    def turn(self, sieve: Sieve, anaphor: int) -> int:
        """How many links had been made when the sieve came to this anaphor.

        A sieve that ranks by score leaves no record of when it gave up on one, so its end stands in.
        """
        places = {each.name: place for place, each in enumerate(self.state.rulebook.sieves)}
        for number, edge in enumerate(self.state.edges):
            lead = places[sieve_of(edge.rule)] - places[sieve.name]
            has_passed = edge.anaphor == anaphor or (
                edge.anaphor > anaphor and sieve.order not in PAIR_SCORES
            )
            if lead > 0 or (lead == 0 and has_passed):
                return number
        return len(self.state.edges)

    def after(self, links: int) -> Linkage:
        """The entities as they were after so many links, with the scores that the run itself used."""
        run = self.state
        state = run.replayed(run.edges[:links])
        for name in set().union(*(sieve.scores for sieve in run.rulebook.sieves)):
            state.once(("score", name), partial(pair_scores, run, name))
        return state
