"""`score`: a response against a key."""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import get_args

from hansieve.cli import common, figures
from hansieve.cli.common import Commands, Options, percent
from hansieve.evaluation.alignment import Matched, matched_files, official_protocol
from hansieve.evaluation.metrics import CONLL_METRICS, FURTHER, REPORTED, Scores
from hansieve.evaluation.protocol import Match, Protocol, Singletons
from hansieve.evaluation.tables import Cells

TITLES = {
    "muc": "MUC",
    "bcub": "B³",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
    "mentions": "Mentions",
    "anaphors": "Anaphor links",
    "links": "Pair links",
    "bcub_entity": "B³ by entity",
    "conll": "CoNLL",
}


def register(commands: Commands) -> None:
    parser = common.command(commands, score)
    parser.add_argument("key", type=Path, metavar="KEY", help="the right answer")
    parser.add_argument(
        "response", type=Path, metavar="RESPONSE", help="a system's answer for the same documents"
    )
    common.add_source_format(parser)
    add_protocol(parser)
    figures.add_options(parser)


def add_protocol(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--singletons",
        choices=get_args(Singletons),
        help="entities of one mention (default: ignore if the key is CoNLL-U, and otherwise keep)",
    )
    parser.add_argument(
        "--match",
        choices=get_args(Match),
        help="what makes two mentions the same (default: head if all files have heads, and otherwise exact)",
    )


def protocol_of(options: Options, pairs: Sequence[Matched]) -> Protocol:
    official = official_protocol(pairs)
    return Protocol(
        options.singletons or official.singletons, options.match or official.match, options.longest_only
    )


def settings_lines(protocol: Protocol, pairs: Sequence[Matched]) -> list[str]:
    in_key = any(len(spans) == 1 for pair in pairs for spans in protocol.counted(pair.key.chains))
    in_response = any(len(spans) == 1 for pair in pairs for spans in pair.response.chains)
    note = "Only the key has singletons, and each counts as a miss; `--singletons ignore` leaves them out."
    return [f"Settings: {protocol}", *[note] * (in_key and not in_response)]


def score(options: Options) -> None:
    """Score a response against a key, as the official scorer of the key's format does."""
    pairs = matched_files(options.key, options.response, options.encoding, common.warn, options.source_format)
    protocol = protocol_of(options, pairs)
    total = Scores()
    genres: dict[str, Scores] = {}
    for pair in pairs:
        scores = pair.scores(protocol)
        total += scores
        genres[pair.key.genre] = genres.get(pair.key.genre, Scores()) + scores
    genres = {genre or "other": scores for genre, scores in sorted(genres.items())} if any(genres) else {}
    by_genre = {"genres": {genre: scores.as_dict() for genre, scores in genres.items()}} if genres else {}
    figures.give(
        options,
        tables=[_metric_table(total), *([_genre_table(genres)] if genres else [])],
        notes=settings_lines(protocol, pairs),
        as_json=total.as_dict() | by_genre | {"settings": asdict(protocol)},
        csv_rows=[row for genre, each in [("all", total), *genres.items()] for row in _csv_rows(genre, each)],
    )


def _csv_rows(genre: str, scores: Scores) -> Iterator[dict[str, object]]:
    """The two figures that have no recall or precision stand under `f1`, as in the table."""
    for metric, value in scores.as_dict().items():
        found = value if isinstance(value, dict) else {"recall": None, "precision": None, "f1": value}
        yield {"genre": genre, "metric": metric, **found}


def _metric_table(total: Scores) -> Cells:
    rows = [[TITLES[name], *map(percent, total.figures(name).values())] for name in (*REPORTED, *FURTHER)]
    rows.append(["ACE-style value", "", "", percent(total.ace_value)])
    return [["", "Recall", "Precision", "F1"], *rows, ["CoNLL", "", "", percent(total.conll)]]


def _genre_table(genres: dict[str, Scores]) -> Cells:
    rows = [
        [genre, *(percent(each[name].f1) for name in CONLL_METRICS), percent(each.conll)]
        for genre, each in genres.items()
    ]
    return [["F1 by genre", *(TITLES[name] for name in CONLL_METRICS), "CoNLL"], *rows]
