"""Measures how often links, names and entities are right, on texts that the network has not seen."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from hansieve.analysis import Analysis
from hansieve.archive import Archive
from hansieve.lexicon import Lexicon
from hansieve.models.calibration import ENTITY, Calibration, name_curve
from hansieve.results.names import naming_of
from hansieve.results.sureness import mean_confidence, name_chances
from hansieve.results.trees import Forest
from hansieve.training.curves import curve, smooth_curve
from hansieve.training.everyday.corpora import LabelledText

_POINT_CASES = 150


def fit_calibration(analyses: Sequence[Analysis], texts: Sequence[LabelledText], lexicon: Lexicon) -> Archive:
    cases: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    names: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    truths = [
        _entity_numbers(analysis, text, lexicon) for analysis, text in zip(analyses, texts, strict=True)
    ]
    for analysis, truth in zip(analyses, truths, strict=True):
        for edge in analysis.state.edges:
            if None not in (ours := truth[edge.anaphor], theirs := truth[edge.antecedent]):
                cases[edge.rule].append((edge.score or 0, ours == theirs != 0))
    links = Calibration({"curves": {rule: curve(found, _POINT_CASES) for rule, found in cases.items()}})

    for analysis, text, truth in zip(analyses, texts, truths, strict=True):
        mentions, forest, whole = analysis.mentions, Forest(analysis.state, links), text.document.text
        callings = [
            {*entity.spelt_names(whole), *(whole[start:end] for start, end in entity.mentions)}
            for entity in text.entities
        ]
        for tree, unwritten in forest.trees():
            naming = naming_of(mentions, sorted(tree))
            chances = name_chances(analysis.state, forest.own_ties, [*tree, *unwritten], naming.bearers)
            for row in chances.keys() - naming.bearers:
                if (number := truth[row]) is not None and _is_editable(
                    analysis, row, naming.bearers[0], lexicon
                ):
                    is_right = number > 0 and naming.name in callings[number - 1]
                    names[name_curve(mentions["kind"][row], bool(naming.type))].append(
                        (chances[row], is_right)
                    )
            if len(tree) > 1:
                others = [truth[row] for row in tree if row != naming.bearers[0]]
                share = others.count(truth[naming.bearers[0]] or -1) / len(others)
                cases[ENTITY].append((mean_confidence(tree, chances), share))
    curves = {name: curve(found, _POINT_CASES) for name, found in cases.items()}
    curves |= {name: smooth_curve(found) for name, found in names.items()}
    return Archive({"curves": dict(sorted(curves.items()))}, {})


def _is_editable(analysis: Analysis, row: int, bearer: int, lexicon: Lexicon) -> bool:
    """The chance of a name matters where `rewrite` might write it, so that is where it is measured."""
    text = analysis.mentions["text"][row]
    is_short = (
        not text
        or text in lexicon.lists["replaced_pronouns"]
        or lexicon.pattern("short_reference").fullmatch(text)
    )
    return bool(is_short) and row > bearer and not analysis.mentions["quoted"][row]


def _entity_numbers(analysis: Analysis, text: LabelledText, lexicon: Lexicon) -> list[int | None]:
    """For each row its labelled entity, counted from 1; 0 if it has none, and None if the corpus cannot say.

    A phrase is the labelled one that ends where it does, and a gap is the one in its clause.
    """
    breaks = [found.end() for found in lexicon.pattern("clause_break").finditer(analysis.layout.folded)]
    breaks = sorted([*breaks, *(end for _, end in analysis.layout.paragraphs)])
    phrases: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    gaps, quotes = dict[int, int](), dict[int, int]()
    for number, entity in enumerate(text.entities, 1):
        for start, end in entity.mentions:
            phrases[end].append((start, number))
        gaps |= {bisect_right(breaks, at): number for at in entity.dropped}
        quotes |= dict.fromkeys(entity.quotes, number)

    def number_of(kind: str, start: int, end: int) -> int | None:
        if kind == "dropped":
            return gaps.get(bisect_right(breaks, start), 0) if "dropped" in text.layers else None
        if kind == "quotation":
            return quotes.get(start, 0) if "quotes" in text.layers else None
        return min(phrases[end], key=lambda each: abs(each[0] - start), default=(0, 0))[1]

    rows = zip(analysis.mentions["kind"], analysis.mentions.text_spans, strict=True)
    return [number_of(kind, *span) for kind, span in rows]
