"""For reading: the text with its mentions in brackets, then a list of the entities."""

import os
import re
from collections import defaultdict

from hansieve.document import Dropped, Mention, Result
from hansieve.formats.record import Record, entities_with_dropped

_UNWRITTEN = "∅"
_COLOURS = (36, 33, 32, 35, 34, 31, 96, 93, 92, 95, 94, 91)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """Show control characters rather than let a terminal obey them."""
    return _CONTROLS.sub(lambda match: "" if match[0] == "\r" else ascii(match[0])[1:-1], text)


def write_plain(record: Record, result: Result) -> str:
    return render(result, colour=False)


def write_coloured(record: Record, result: Result) -> str:
    return render(result, colour=not os.environ.get("NO_COLOR"))


def render(result: Result, *, colour: bool) -> str:
    def ink(number: int | None) -> str:
        return f"\x1b[{0 if number is None else _COLOURS[number % len(_COLOURS)]}m" if colour else ""

    entities = entities_with_dropped(result)
    opening: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    gaps: defaultdict[int, str] = defaultdict(str)
    for number, (entity, dropped) in enumerate(entities, 1):
        for mention in entity.mentions:
            opening[mention.start].append((mention.end, number))
        for each in dropped:
            gaps[each.at] += f"{ink(number)}[{_UNWRITTEN}]{number}"
    ends = (end for found in opening.values() for end, _ in found)
    cuts = sorted({0, len(result.text), *opening, *gaps, *ends})
    parts: list[str] = []
    unclosed: list[tuple[int, int]] = []
    for cut, next_cut in zip(cuts, [*cuts[1:], cuts[-1]], strict=True):
        parts += [f"{ink(number)}]{number}" for end, number in reversed(unclosed) if end == cut]
        opened = sorted(opening[cut], reverse=True)
        parts += [gaps[cut], *(f"{ink(number)}[" for _, number in opened)]
        unclosed = [each for each in unclosed if each[0] > cut] + opened
        parts += [ink(unclosed[-1][1] if unclosed else None), harmless(result.text[cut:next_cut])]
    lines = ["".join(parts[:-2]).rstrip() + ink(None), ""]
    for number, (entity, dropped) in enumerate(entities, 1):
        lines.append(f"{ink(number)}{number:>3} {harmless(entity.name)}{ink(None)} {entity.type}".rstrip())
        references = [(each.at, _line(f"{_UNWRITTEN} {each.at}", each, result)) for each in dropped]
        references += [
            (each.start, _line(f"{each.text} {each.start}-{each.end}", each, result))
            for each in entity.mentions
        ]
        lines += [line for _, line in sorted(references, key=lambda reference: reference[0])]
    return "\n".join([*lines, *([] if entities else ["No phrase here is mentioned twice."]), "", ""])


def _line(place: str, reference: Mention | Dropped, result: Result) -> str:
    line = place
    if reference.antecedent:
        line += f" → {result.text[slice(*reference.antecedent)]}"
        line += f"  {reference.sieve}.{reference.rule} {reference.confidence:.2f}"
    return "      " + harmless(line.replace("\n", ""))
