"""`check` and `reference`: whether a config is sound, and what it may say."""

from dataclasses import asdict

from hansieve.cli import common
from hansieve.cli.common import Commands, Options
from hansieve.cli.output import add_json, print_json, print_lines, several
from hansieve.config.loader import DEFAULT_PRESET, load_config
from hansieve.errors import HansieveError
from hansieve.resolver import Resolver


def register(commands: Commands) -> None:
    checker = common.command(commands, check)
    checker.add_argument("config", metavar="CONFIG", help="a YAML file, or a preset's name")
    checker.add_argument("--strict", action="store_true", help="fail on warnings too")
    add_json(checker)

    lister = common.command(commands, reference)
    lister.add_argument("search", nargs="?", default="", metavar="WORD", help="list only what mentions this")
    lister.add_argument(
        "-c",
        "--config",
        default=DEFAULT_PRESET,
        metavar="PRESET|FILE",
        help="whose conditions and lists to show",
    )
    add_json(lister)
    lister.add_argument("--markdown", action="store_true", help="print the reference page")
    lister.add_argument(
        "--schema", action="store_true", help="print the JSON Schema of a config, for editors"
    )


def check(options: Options) -> int:
    """Validate a config, run its rules' examples, and find rules that can never fire."""
    from hansieve.evaluation import rule_checks

    try:
        reports = rule_checks.check(Resolver(options.config))
    except HansieveError as error:
        if options.json:
            print_json({"ok": False, "error": str(error), "rules": []})
        raise
    failures = [failure for report in reports for failure in report.failures]
    warnings = [warning for report in reports for warning in report.warnings]
    is_ok = not failures and not (options.strict and warnings)
    if options.json:
        print_json({"ok": is_ok, "error": None, "rules": list(map(asdict, reports))})
    else:
        at_fault = [each for each in reports if each.failures or each.warnings]
        rows = [
            [each.rule, each.state, each.examples or "none", len(each.failures) or ""]
            for each in at_fault or reports
        ]
        counts = several(len(reports), "rule"), several(sum(each.examples for each in reports), "example")
        print_lines(
            [
                *(f"failed: {failure}" for failure in failures),
                *(f"warning: {warning}" for warning in warnings),
                *[""] * bool(at_fault),
                common.table([["Rule", "State", "Examples", "Failed"], *rows], left=2),
                "",
                f"{', '.join(counts)}: {len(failures)} failed, {several(len(warnings), 'warning')}",
            ]
        )
    return 0 if is_ok else 1


def reference(options: Options) -> None:
    """List the attributes, relations, scores, conditions, words, tags and patterns that rules can use."""
    from hansieve.config.reference import json_schema, markdown, sections

    loaded = Resolver(load_config(options.config)).loaded  # compiling it finds its faults
    if options.schema:
        print_json(json_schema())
        return
    found = sections(loaded, options.search)
    if not found:
        raise HansieveError(f"nothing in the reference mentions '{options.search}'; leave it out to list all")
    if options.json:
        print_json({section.key: section.records for section in found})
    elif options.markdown:
        print_lines([markdown(found)])
    else:
        tables = [common.table([each.headings, *each.rows], left=len(each.headings)) for each in found]
        print_lines(
            ["\n\n".join(f"{each.title}\n{table}" for each, table in zip(found, tables, strict=True))]
        )
