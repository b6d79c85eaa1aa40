"""The order in which a reader would put chapter files: 2 before 10, and 第九章 before 第十一章."""

from itertools import groupby
from unicodedata import numeric

from hansieve.lexicon.folding import fold


def reading_order(name: str) -> list[tuple[float, str]]:
    """A sort key. Unicode knows the value of each Chinese numeral."""
    runs = ((is_number, "".join(run)) for is_number, run in groupby(fold(name), str.isnumeric))
    return [(_value(run), "") if is_number else (-1, run) for is_number, run in runs]


def _value(numerals: str) -> float:
    """Of 102, 一〇二 and 一百零二 alike."""
    total = digits = 0.0
    for value in map(numeric, numerals):
        if value < 10:
            digits = digits * 10 + value
        else:
            total, digits = total + (digits or 1) * value, 0
    return total + digits
