"""`score`: a response against a key."""

import json
from pathlib import Path

from hansieve.cli import common
from hansieve.cli.common import Commands, Options, percent
from hansieve.evaluation.metrics import CONLL_METRICS, FURTHER, REPORTED, Scores
from hansieve.evaluation.scoring import matched_files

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
}


def register(commands: Commands) -> None:
    parser = common.command(commands, score)
    parser.add_argument("key", type=Path, metavar="KEY", help="the right answer")
    parser.add_argument(
        "response", type=Path, metavar="RESPONSE", help="a system's answer for the same documents"
    )
    common.add_source_format(parser)
    common.add_scoring(parser)


def score(options: Options) -> None:
    """Score a response against a key, as the CoNLL reference scorer does."""
    total = Scores()
    genres: dict[str, Scores] = {}
    for pair in matched_files(
        options.key, options.response, options.encoding, common.warn, options.source_format
    ):
        scores = pair.scores(options.longest_only)
        total += scores
        genres[pair.key.genre] = genres.get(pair.key.genre, Scores()) + scores
    genres = {genre or "other": scores for genre, scores in sorted(genres.items())} if any(genres) else {}
    if options.json:
        by_genre = {"genres": {genre: scores.as_dict() for genre, scores in genres.items()}} if genres else {}
        print(json.dumps(total.as_dict() | by_genre, indent=2))
        return
    rows = [[TITLES[name], *map(percent, total.figures(name).values())] for name in (*REPORTED, *FURTHER)]
    rows.append(["ACE-style value", "", "", percent(total.ace_value)])
    print(common.table([["", "Recall", "Precision", "F1"], *rows, ["CoNLL", "", "", percent(total.conll)]]))
    if genres:
        rows = [
            [genre, *(percent(each[name].f1) for name in CONLL_METRICS), percent(each.conll)]
            for genre, each in genres.items()
        ]
        print(
            "\n" + common.table([["F1 by genre", *(TITLES[name] for name in CONLL_METRICS), "CoNLL"], *rows])
        )
