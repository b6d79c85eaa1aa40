"""`errors`: a response's missing and extra links, the most costly classes first."""

import shlex
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hansieve.cli import common
from hansieve.cli.common import Commands, Options, percent
from hansieve.cli.output import print_json, print_lines, several
from hansieve.config.loader import DEFAULT_PRESET
from hansieve.evaluation.alignment import matched_files
from hansieve.formats.streams import open_output
from hansieve.formats.terminal import harmless
from hansieve.resolver import Resolver

if TYPE_CHECKING:
    from hansieve.evaluation.costs import Group, Selection
    from hansieve.evaluation.mistakes import Mistake, Review

_FIELDS = ("kind", "genre", "rule", "word")


def register(commands: Commands) -> None:
    parser = common.command(commands, errors)
    parser.add_argument("key", type=Path, metavar="KEY", help="the right answer")
    parser.add_argument("response", type=Path, metavar="RESPONSE", help="a system's answer")
    parser.add_argument(
        "-c",
        "--config",
        metavar="PRESET|FILE",
        help="what made RESPONSE, to name rules (default: try fast and paper)",
    )
    parser.add_argument(
        "--by",
        nargs="+",
        choices=_FIELDS,
        default=_FIELDS[:3],
        help="how to group (default: kind genre rule)",
    )
    parser.add_argument(
        "--top", type=common.positive, default=8, metavar="N", help="groups a table (default: %(default)s)"
    )
    parser.add_argument(
        "--examples", type=int, default=1, metavar="N", help="for each group (default: %(default)s)"
    )
    parser.add_argument(
        "--to", choices=["html"], help="write the documents as a page, with the errors marked"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="that page (default: standard output)"
    )
    common.add_scoring(parser)
    only = parser.add_argument_group("filters")
    only.add_argument("--type", choices=("missing", "extra"))
    only.add_argument("--kind", choices=("pronoun", "name", "nominal"), help="of the anaphor")
    only.add_argument("--genre", type=str.lower)
    only.add_argument("--rule", help="a rule, a sieve or a cause, as the tables name them")
    only.add_argument("--word", help="the anaphor's head")


def errors(options: Options) -> None:
    """Sort a response's missing and extra links into classes, the most costly first."""
    from hansieve.evaluation import costs, mistakes
    from hansieve.evaluation.responses import Reviewer

    resolvers = [
        Resolver(each) for each in ([options.config] if options.config else [DEFAULT_PRESET, "paper"])
    ]
    reviewer = Reviewer(resolvers, options.longest_only)
    pairs = matched_files(options.key, options.response, options.encoding, common.warn)
    reviews = [replace(reviewer(pair), number=number) for number, pair in enumerate(common.counted(pairs), 1)]
    if reviewer.unexplained:
        tried = options.config or f"{DEFAULT_PRESET} or paper"
        problem = f"{tried} does not give this response for {several(reviewer.unexplained, 'document')}"
        common.warn(f"{problem}, so some rules and causes are unknown; name the config that made it with -c")
    only = costs.Selection(options.type, options.kind, options.genre, options.rule, options.word)
    if options.to or options.output:
        _write_page(options.output, reviews, only)
        return
    tables = {by: costs.groups(reviews, by, only) for by in options.by}
    totals = {
        name: sum(len(group.members) for group in tables[options.by[0]] if group.type == name)
        for name in (mistakes.MISSING, mistakes.EXTRA)
    }
    if options.json:
        print_json(
            totals
            | {by: [_as_json(each, options.examples) for each in found] for by, found in tables.items()}
        )
    else:
        summary = f"{totals['missing']} missing and {totals['extra']} extra links."
        lines = [
            line
            for by, found in tables.items()
            for line in _lines(by, found[: options.top], options.examples)
        ]
        print_lines([f"{summary} Cost is the CoNLL F1 that mending a class would gain.", *lines])


def _as_json(group: "Group", examples: int) -> dict[str, Any]:
    shown = [
        {"document": review.result.document.name, **asdict(mistake), "context": review.context(mistake)}
        for review, mistake in group.sample(examples)
    ]
    return {
        "type": group.type,
        "name": group.name,
        "links": len(group.members),
        "cost": group.cost,
        "examples": shown,
    }


def _lines(by: str, groups: list["Group"], examples: int) -> Iterator[str]:
    rows = [[each.type, each.name or "none", len(each.members), percent(each.cost)] for each in groups]
    heading, *lines = common.table([["Links", f"By {by}", "Count", "Cost"], *rows], left=2).split("\n")
    yield from ("", heading) if groups else ()
    for line, group in zip(lines, groups, strict=True):
        yield line
        for review, mistake in group.sample(examples):
            yield from (f"    {review.context(mistake)}", f"      {_address(review, mistake)}")


def _address(review: "Review", mistake: "Mistake") -> str:
    """As `explain` takes it."""
    spans = " ".join(f"{start}-{end}" for start, end in (mistake.antecedent, mistake.anaphor))
    return f"{spans} -d {shlex.quote(review.result.document.name or str(review.number))}"


def _write_page(path: Path | None, reviews: list["Review"], only: "Selection") -> None:
    from hansieve.formats import html

    with open_output(path) as stream:
        stream.write(html.opening().encode())
        for review in reviews:
            marks = [
                html.Mark(each.anaphor, each.type, each.antecedent, each.rule)
                for each in filter(only, review.mistakes)
            ]
            page = html.section(review.result, marks)
            stream.write((harmless(page) if stream.isatty() else page).encode(errors="backslashreplace"))
