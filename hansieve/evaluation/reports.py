"""An ablation as plain rows."""

from collections.abc import Sequence
from itertools import groupby
from statistics import fmean
from typing import Any

from hansieve.evaluation.ablation import ADDED, WHOLE, Outcome
from hansieve.evaluation.metrics import CONLL_METRICS, Scores
from hansieve.evaluation.significance import compare_with_mean
from hansieve.evaluation.variants import RANDOM_ORDER

Row = dict[str, Any]


def rows_of(outcomes: Sequence[Outcome], seed: int = 0) -> list[Row]:
    """`change` is in CoNLL F1: from the row before where sieves are added, and otherwise from the whole."""
    whole = outcomes[0].documents
    rows = []
    for experiment, grouped in groupby(outcomes, lambda outcome: outcome.experiment):
        group, before = list(grouped), [Scores()] * len(whole)
        for outcome in group:
            rows.append(_row(outcome.name, [outcome], before if experiment == ADDED else whole, seed))
            before = outcome.documents
        if experiment == RANDOM_ORDER:
            rows.append(_row("mean", group, whole, seed))
    return rows


def _row(name: str, runs: Sequence[Outcome], base: Sequence[Scores], seed: int) -> Row:
    """Its figures are the means of these runs'."""
    first, totals = runs[0], [run.scores for run in runs]
    row: Row = {"experiment": first.experiment, "name": name}
    row |= {"links": first.links, "link_precision": first.precision}
    for metric in CONLL_METRICS:
        for figure in totals[0].figures(metric):
            row[f"{metric}_{figure}"] = fmean(total.figures(metric)[figure] for total in totals)
    row["conll"] = fmean(total.conll for total in totals)
    if first.experiment == WHOLE:
        return row | {"change": 0.0, "low": None, "high": None, "p": None}
    found = compare_with_mean(base, [run.documents for run in runs], seed=seed)
    return row | {"change": found.difference, "low": found.low, "high": found.high, "p": found.p}


def labelled(rows: Sequence[Row]) -> dict[str, list[tuple[str, Row]]]:
    """Each experiment's rows under short names: a whole order of sieves is too long to read."""
    groups: dict[str, list[tuple[str, Row]]] = {}
    for row in rows:
        group = groups.setdefault(row["experiment"], [])
        is_order = row["experiment"] == RANDOM_ORDER and row["name"] != "mean"
        group.append((f"order {len(group) + 1}" if is_order else row["name"], row))
    return groups
