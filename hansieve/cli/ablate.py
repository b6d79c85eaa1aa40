"""`ablate`: what each part of a config is worth."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hansieve.cli import common, figures
from hansieve.cli.common import Commands, Options, percent
from hansieve.cli.score import TITLES
from hansieve.errors import located
from hansieve.evaluation.metrics import CONLL_METRICS
from hansieve.evaluation.tables import Cells
from hansieve.formats.streams import write_text
from hansieve.resolver import Resolver
from hansieve.sieves.rules import Rulebook

if TYPE_CHECKING:
    from hansieve.evaluation.variants import Variant

_EXPERIMENTS = ("added", "sieves", "rules", "vetoes", "orders", "learning")


def register(commands: Commands) -> None:
    parser = common.command(commands, ablate)
    parser.add_argument("key", type=Path, metavar="KEY", help="the right answer")
    parser.add_argument(
        "--input", type=Path, metavar="FILE", help="what to resolve (default: KEY, without its chains)"
    )
    common.add_config(parser)
    parser.add_argument(
        "-e",
        "--experiments",
        nargs="+",
        choices=(*_EXPERIMENTS, "all", "none"),
        default=_EXPERIMENTS[:2],
        metavar="NAME",
        help="`added`: sieves one at a time; `sieves`, `rules`, `vetoes`: each left out; "
        "`orders`: random ones; `learning`: without it; or `all` or `none` (default: added sieves)",
    )
    parser.add_argument(
        "--orders", type=common.positive, default=5, metavar="N", help="how many (default: %(default)s)"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the random orders and the bootstrap")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="also draw the rows here")
    figures.add_options(parser)
    oracles = parser.add_argument_group("oracles", "Gold mentions, trees and names come from KEY.")
    oracles.add_argument(
        "--mentions",
        choices=("system", "perfect-pruning", "gold-trees", "gold-boundaries", "gold"),
        default="system",
        help="the config's own; its candidates that are gold; its own, from gold trees; "
        "every gold phrase and mention, to be pruned; or just the gold mentions",
    )
    oracles.add_argument(
        "--trees", choices=("given", "gold"), default="given", help="for computing attributes"
    )
    oracles.add_argument(
        "--names",
        choices=("given", "system", "gold", "none"),
        default="given",
        help="default: the input's, or the system's if it has none",
    )


def ablate(options: Options) -> None:
    """Measure what each sieve, rule and veto of a config is worth."""
    from hansieve.evaluation import ablation, chart, reports
    from hansieve.evaluation.oracles import Oracle, inputs_with_keys, trial_of, with_mentions
    from hansieve.evaluation.rulebooks import in_use, sieves_with_rules

    if options.chart and options.chart.suffix.lower() != ".svg":
        raise located(options.chart, None, "the chart is an SVG file; end its name in .svg")
    resolver, oracle = common.resolver_of(options), Oracle(options.mentions, options.trees, options.names)
    wanted = _EXPERIMENTS if "all" in options.experiments else options.experiments
    pairs = inputs_with_keys(options.key, options.input, options.encoding, common.warn)
    rulebooks = in_use(resolver, (with_mentions(document, key, oracle) for document, key in pairs))
    outcomes = ablation.ablate(
        (trial_of(resolver, document, key, oracle) for document, key in common.counted(pairs)),
        list(_variants(resolver, rulebooks, wanted, options)),
        added=sieves_with_rules(rulebooks) if "added" in wanted else (),
        longest=options.longest_only,
    )
    rows = reports.rows_of(outcomes, options.seed)
    figures.give(
        options,
        tables=[_table(experiment, group) for experiment, group in reports.labelled(rows).items()],
        notes=[figures.method(len(pairs), options.seed)],
        as_json=rows,
        csv_rows=rows,
    )
    if options.chart:
        write_text(options.chart, chart.as_svg(rows))


def _variants(
    resolver: Resolver, rulebooks: Sequence[Rulebook], wanted: Sequence[str], options: Options
) -> Iterator["Variant"]:
    from hansieve.evaluation import variants
    from hansieve.evaluation.rulebooks import sieves_with_rules

    if "sieves" in wanted:
        yield from variants.without_each_sieve(rulebooks)
    if "rules" in wanted:
        yield from variants.without_each_rule(rulebooks)
    if "vetoes" in wanted:
        yield from variants.without_each_veto(rulebooks)
    if "orders" in wanted:
        yield from variants.random_orders(sieves_with_rules(rulebooks), options.orders, options.seed)
    if "learning" in wanted:
        yield variants.without_learning(resolver)


def _table(experiment: str, rows: Sequence[tuple[str, dict[str, Any]]]) -> Cells:
    """Each row of an experiment has the same columns."""
    has_change, has_links = (rows[0][1][column] is not None for column in ("p", "links"))
    heading = [experiment.capitalize(), *(TITLES[name] for name in (*CONLL_METRICS, "conll"))]
    cells = [heading + ["Change", *figures.CHANGE_HEADINGS] * has_change + ["Links", "Precision"] * has_links]
    for label, row in rows:
        line = [f"  {label}", *(percent(row[f"{name}_f1"]) for name in CONLL_METRICS), percent(row["conll"])]
        if has_change:
            line += figures.change_cells(row["change"], row["low"], row["high"], row["p"])
        if has_links:
            line += [row["links"], percent(row["link_precision"]) if row["links"] else ""]
        cells.append(line)
    return cells
