"""From the engine's links to the entities that users get."""

from collections import Counter
from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from hansieve.document import Entity, Mention
from hansieve.models.calibration import ENTITY, Calibration
from hansieve.sieves.state import Edge, State


class Tie(NamedTuple):
    """The link that holds a written mention in its entity, by way of any mentions that are not written."""

    antecedent: int
    edge: Edge
    confidence: float


Tree = dict[int, Tie | None]  # by row; only the root has no tie


def trees_of(state: State, calibration: Calibration, min_confidence: float = 0) -> Iterator[Tree]:
    """Each entity of two or more written mentions, as a tree that hangs from its first."""
    rules = state.rulebook.rules
    neighbours: dict[int, list[Tie]] = {}
    hidden = set()
    for edge in state.edges:
        rule = rules[edge.rule]
        confidence = calibration(edge.rule, edge.score) if rule.confidence is None else rule.confidence
        if not rule.written:
            hidden.add(edge.anaphor)
            confidence = 1.0 if min_confidence < 1 else confidence
        if confidence >= min_confidence:
            neighbours.setdefault(edge.anaphor, []).append(Tie(edge.antecedent, edge, confidence))
            neighbours.setdefault(edge.antecedent, []).append(Tie(edge.anaphor, edge, confidence))
    if state.mentions.syntax.annotated.is_plain_text:
        hidden.update(_shorter_twins(state))
    if state.mentions.syntax.annotated.known:  # the user's spans are written, not the phrases around them
        hidden.update(row for row, core in enumerate(state.mentions["known_core"]) if core)
        hidden -= {row for row, is_known in enumerate(state.mentions["known"]) if is_known}
    seen = set()
    for root in sorted(neighbours.keys() - hidden):
        if root in seen:
            continue
        seen.add(root)
        tree: Tree = {root: None}
        pending: list[tuple[int, Tie | None]] = [(root, None)]
        while pending:
            row, detour = pending.pop()
            for other, edge, confidence in neighbours[row]:
                if other not in seen:
                    seen.add(other)
                    tie = Tie(row, edge, confidence)
                    if detour:  # a chain is as strong as its weakest link
                        tie = (
                            detour
                            if detour.confidence < confidence
                            else Tie(detour.antecedent, edge, confidence)
                        )
                    if other not in hidden:
                        tree[other] = tie
                    pending.append((other, tie if other in hidden else None))
        if len(tree) > 1:
            yield tree


def _shorter_twins(state: State) -> Iterator[int]:
    """Mentions that end where a longer one of their entity ends."""
    ends = set()
    for row, (entity, (_, end)) in enumerate(zip(state.entities.of, state.mentions.spans, strict=True)):
        if (entity, end) in ends:
            yield row
        ends.add((entity, end))


def entities_of(state: State, calibration: Calibration, min_confidence: float = 0) -> tuple[Entity, ...]:
    mentions = state.mentions
    text, spans, kinds, quoted = (
        mentions.syntax.document.text,
        mentions.text_spans,
        mentions["kind"],
        mentions["quoted"],
    )
    entities = []
    for tree in trees_of(state, calibration, min_confidence):
        written = []
        for row in sorted(tree):
            start, end = spans[row]
            facts = start, end, text[start:end], kinds[row], quoted[row]
            if tie := tree[row]:
                sieve, _, rule = tie.edge.rule.partition(".")
                written.append(Mention(*facts, spans[tie.antecedent], sieve, rule, round(tie.confidence, 3)))
            else:
                written.append(Mention(*facts))
        confidence = calibration(ENTITY, joint_confidence(tree))
        entities.append(
            Entity(*_known_name_and_type(state, sorted(tree)), tuple(written), round(confidence, 3))
        )
    return tuple(entities)


def joint_confidence(tree: Tree) -> float:
    return prod([tie.confidence for tie in tree.values() if tie])


def _known_name_and_type(state: State, rows: list[int]) -> tuple[str, str]:
    """The user's own name and type for the entity win over those that its mentions suggest."""
    name, name_type = _name_and_type(state, rows)
    if state.mentions.syntax.annotated.known is None:
        return name, name_type
    names, types = state.mentions["known_entity"], state.mentions["known_type"]
    # A speaker's label, which may be a mere letter, yields to any proper name.
    named = [row for row in rows if names[row] and (state.mentions["known"][row] or not name_type)]
    return (
        names[named[0]] if named else name,
        next((types[row] for row in rows if types[row]), name_type),
    )


def _name_and_type(state: State, rows: list[int]) -> tuple[str, str]:
    """The fullest form of the commonest proper name; without one, the first phrase that is no pronoun."""
    mentions = state.mentions
    syntax, names, kinds, is_list = (
        mentions.syntax,
        mentions["name"],
        mentions["kind"],
        mentions["coordinated"],
    )
    named = [row for row in rows if names[row] and not is_list[row]]
    if not named or any(is_list[row] for row in rows):
        start, end = mentions.text_spans[next((row for row in rows if kinds[row] != "pronoun"), rows[0])]
        return _on_one_line(syntax.document.text[start:end]), ""
    commonest = Counter([names[row] for row in named]).most_common(1)[0][0]
    fuller = [
        row
        for row in named
        if names[row] == commonest
        or set(commonest) < set(names[row])
        or commonest in mentions["short_forms"][row]
    ]
    best = max(fuller, key=lambda row: len(names[row]))
    last = first = mentions["head_position"][best]
    while syntax.offsets[last + 1] - syntax.offsets[first] < len(names[best]):
        first -= 1
    words = syntax.document.words or []
    # The tagger judges each mention alone, so the commonest type is the surest.
    types = Counter(filter(None, [mentions["name_type"][row] for row in (best, *named)]))
    name_type = max(types, key=types.__getitem__, default="")
    return _on_one_line(syntax.document.text[words[first][0] : words[last][1]]), name_type


def _on_one_line(text: str) -> str:
    return "".join(line.strip() for line in text.splitlines())
