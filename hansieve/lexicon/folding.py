"""One spelling for the many ways of typing a character, so that rules and models see only that one.

Folding never changes a text's length, so offsets into the folded text are offsets into the original.
"""

import re
import unicodedata
from functools import cache
from pathlib import Path

# The marks as they are after folding.
QUOTES, INNER_QUOTES, STRAIGHT_QUOTE = "“”", "‘’", '"'
# Chinese punctuation is kept full-width, and variants that OpenCC leaves alone are merged.
_PREFERRED = dict(
    zip(",?!:;()「」『』〝〞•‧・⋯─―著妳牠祂", "，？！：；（）“”‘’“”···…——着你它他", strict=True)
)
# BERT's Chinese vocabulary has corner brackets but no curly quotes, dashes or ellipses.
FOR_BERT = str.maketrans("“”‘’—…", "「」『』-⋯")
_EMOJI = re.compile("[\u2600-\u27bf\u2b50\U0001f000-\U0001faff]")
_FULL_STOP = re.compile(r"\.(?:(?<![0-9a-z.]\.)(?![0-9a-z.])|(?<=[0-9a-z]\.)(?=\r?$))", re.MULTILINE)
_STRAIGHT_QUOTES = re.compile(r'"([^"]{0,2000})"')


@cache
def _simplified() -> dict[str, str]:
    lines = Path(__file__).with_name("simplified.txt").read_text(encoding="utf-8").splitlines()
    return {pair[0]: pair[1] for line in lines if not line.startswith("#") for pair in line.split()}


class _Folds(dict[int, str]):
    """A `str.translate` table that fills itself as characters are met."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        folded = unicodedata.normalize("NFKC", char).lower()
        if unicodedata.category(char) == "Lo":
            folded = _simplified().get(folded, folded)
        if _EMOJI.match(char):
            folded = "…"  # it ends a clause likewise; as an unknown sign, it would pass for part of a name
        elif len(folded) != 1:
            folded = char
        self[code] = _PREFERRED.get(folded, folded)
        return self[code]


_FOLDS = _Folds()


def fold(text: str) -> str:
    """Simplified script, lower-case half-width letters and digits, full-width punctuation."""
    return text.translate(_FOLDS)


def with_full_stops(folded: str) -> str:
    """An ASCII full stop that is in no number, word or ellipsis ends a sentence."""
    return _FULL_STOP.sub("。", folded)


def fold_prose(text: str) -> str:
    """`fold`, and the ASCII marks whose meaning depends on context: full stops and straight quotes."""
    return _STRAIGHT_QUOTES.sub(r"“\1”", with_full_stops(fold(text)))
