"""`explain`: why two mentions are together, or are not."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from hansieve import formats
from hansieve.cli import common
from hansieve.cli.common import Commands, Options
from hansieve.cli.output import add_json, print_json, print_lines
from hansieve.document import Document, Span
from hansieve.errors import HansieveError, located, unknown
from hansieve.mention.table import ATTRIBUTES, Mentions

if TYPE_CHECKING:
    from hansieve.sieves.explanations import Explainer, Explanation, Link

_OFFSETS = re.compile(r"(\d{1,9})-(\d{1,9})")
_NUMBERED = re.compile(r"(.+)#(\d{1,9})", re.DOTALL)


def register(commands: Commands) -> None:
    parser = common.command(commands, explain)
    parser.add_argument("input", type=Path, metavar="INPUT", help="a file, or - for standard input")
    parser.add_argument(
        "one",
        metavar="MENTION",
        help="its text (他), its text and which occurrence (他#2), or offsets (12-13; a gap is 12-12)",
    )
    parser.add_argument("other", nargs="?", metavar="MENTION", help="without it, the first is described")
    parser.add_argument(
        "-d", "--document", metavar="NAME|N", help="which of several: part of its name, or its number"
    )
    parser.add_argument(
        "--rules",
        type=common.positive,
        default=3,
        metavar="N",
        help="show the N nearest rules (default: %(default)s)",
    )
    parser.add_argument(
        "--rule", metavar="NAME", help="show this rule, or this sieve's rules, however far off"
    )
    parser.add_argument(
        "--from", dest="source_format", choices=formats.READERS, help="default: told from the file"
    )
    common.add_config(parser)
    common.add_encoding(parser)
    add_json(parser)


def explain(options: Options) -> None:
    """Say why two mentions are together, or why they are not."""
    from hansieve.evaluation.rulebooks import switched_off
    from hansieve.evaluation.traces import traced
    from hansieve.sieves.explanations import Explainer

    resolver = common.resolver_of(options)
    analysis, trace = traced(resolver, resolver.analyse(_chosen_document(options), "extract"))
    candidates, explainer = trace.candidates, Explainer(trace, switched_off(resolver, analysis))
    one = _located(options.one, candidates, None)
    if options.other is None:
        _describe(explainer, trace.state.mentions if one in trace.row_at else candidates, one, options.json)
        return
    other = _located(options.other, candidates, one)
    if one == other:
        raise HansieveError(f"both are {explainer.phrase(one)}; name another mention, as in 他#2 or 12-13")
    found = explainer.explain(one, other)
    if options.rule and found.attempts:
        names = {name for each in found.attempts for name in (each.rule, each.rule.partition(".")[0])}
        if options.rule not in names:
            raise HansieveError(unknown("rule or sieve", options.rule, names))
        found.attempts[:] = [
            each for each in found.attempts if f"{each.rule}.".startswith(f"{options.rule}.")
        ]
    else:
        del found.attempts[options.rules :]
    if options.json:
        print_json(asdict(found))
    else:
        print_lines(_lines(found))


def _chosen_document(options: Options) -> Document:
    records, wanted = formats.read([options.input], options.source_format, options.encoding), options.document
    if wanted is None:
        found = [record.document for record in islice(records, 2)]
    elif not (found := _called(wanted, [record.document for record in records])):
        raise located(
            options.input, None, f"no document is called '{wanted}'; give part of its name, or its number"
        )
    if not found:
        raise located(options.input, None, "there is no document here")
    if len(found) > 1:
        advice = f"choose one with --document, by its number or its name, such as '{found[0].name or 1}'"
        raise located(options.input, None, f"there are several {'such ' * bool(wanted)}documents; {advice}")
    return found[0]


def _called(wanted: str, documents: Sequence[Document]) -> list[Document]:
    return (
        [each for each in documents if each.name == wanted]
        or [each for number, each in enumerate(documents, 1) if str(number) == wanted]
        or [each for each in documents if wanted in each.name]
    )


def _located(wanted: str, candidates: Mentions, after: Span | None) -> Span:
    """A bare text means its first occurrence as a candidate, if possible after the other mention."""
    text = candidates.document.text
    if offsets := _OFFSETS.fullmatch(wanted):
        start, end = map(int, offsets.groups())
        if not start <= end <= len(text):
            raise HansieveError(
                f"{wanted} is not a span of this text of {len(text)} characters; ends are exclusive"
            )
        return start, end
    numbered = _NUMBERED.fullmatch(wanted)
    phrase = numbered[1] if numbered else wanted
    spans = [match.span() for match in re.finditer(re.escape(phrase), text)] if phrase else []
    if not spans:
        raise HansieveError(f"'{phrase}' is not in the text; copy it as it stands there, without spaces")
    if numbered:
        if not 1 <= int(numbered[2]) <= len(spans):
            raise HansieveError(f"there is no {wanted}; '{phrase}' is numbered from #1 to #{len(spans)}")
        return spans[int(numbered[2]) - 1]
    extracted = set(candidates.text_spans)
    return min(spans, key=lambda span: (span == after, span not in extracted, span < (after or span)))


def _describe(explainer: "Explainer", mentions: Mentions, span: Span, as_json: bool) -> None:
    from hansieve.sieves.verdicts import shown

    absence, links = explainer.absence(span), explainer.links_of(span)
    values = {}
    if span in mentions.text_spans:
        row = mentions.text_spans.index(span)
        available = ("", "counts", "network") if mentions.proposals else ("", "counts")
        values = {name: mentions[name][row] for name, each in ATTRIBUTES.items() if each.needs in available}
    if as_json:
        attributes = {
            name: sorted(each) if isinstance(each, frozenset) else each for name, each in values.items()
        }
        facts = {
            "absence": absence and asdict(absence),
            "links": list(map(asdict, links)),
            "attributes": attributes,
        }
        print_json({"mention": asdict(explainer.phrase(span)), **facts})
        return
    heading = str(absence or f"{explainer.phrase(span)} is a mention{'' if links else ' without a link'}")
    table = common.table([[f"  {name}", shown(value)] for name, value in values.items()], left=2)
    print_lines([heading, *filter(None, [table]), *(line for link in links for line in _link_lines(link))])


def _link_lines(link: "Link") -> Iterator[str]:
    hidden = "" if link.written else " (used, but the anaphor is not written)"
    yield from ("", f"{link.anaphor} → {link.antecedent} by {link.rule}{hidden}")
    yield from (f"  {verdict}" for verdict in link.conditions)


def _lines(found: "Explanation") -> Iterator[str]:
    yield f"{found.one} and {found.other} are {'together' if found.together else 'apart'}."
    for link in found.path:
        yield from _link_lines(link)
    yield from map(str, found.absent)
    if found.vetoes:
        yield f"Their entities are kept apart by the veto {', and by '.join(found.vetoes)}."
    for attempt in found.attempts:
        yield from ("", attempt.rule)
        yield from (f"  {reason}" for reason in attempt.reasons)
        if met := [f"{each.place}: {each.condition}" for each in attempt.conditions if each.holds]:
            yield f"  meets {'; '.join(met)}"
