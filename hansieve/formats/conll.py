"""CoNLL-2012: a word a line between `#begin document` and `#end document`, chains in the last column."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from itertools import accumulate, chain, compress, count, islice, pairwise
from operator import ne

from hansieve.document import Chains, Document, Result, distinct, text_spans, word_spans
from hansieve.errors import located
from hansieve.formats import brackets, identifiers
from hansieve.formats.record import Record, sentence_words, tokenised

WORD, TAG, TREE, SPEAKER, NAME, CHAIN = _READ = 3, 4, 5, 9, 10, -1
MAX_LINES = 5_000_000
MAX_CELLS = 20_000_000
MAX_COLUMNS = 1_000
BEGIN = re.compile(r"\s*#\s*begin\s+document\s*(.*?)\s*$", re.IGNORECASE)
_END = re.compile(r"\s*#\s*end\s+document", re.IGNORECASE)
_CHAIN_LOOKALIKE = re.compile(r"\(\d|\d\)")
_ENDS_IN_TAB = re.compile(r"\t(?=\r|\n)")
_CHAIN_THEN_TAB = re.compile(r"(?:\(\d+|\d\))\t+[\r\n]")
_ABSENT = frozenset({"-", "_", "*", "na", "NA", ""})
_NAME_MARKS = frozenset("()*")
_tag = lru_cache(maxsize=1 << 10)(str.upper)  # equal tags are then one object, which compares at once


def read(lines: Iterable[str], source: str) -> Iterator["ConllRecord"]:
    """Split a file into documents. Comments and blank lines around a document stay with it."""
    record: ConllRecord | None = None
    before: list[str] = []
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        if header := BEGIN.match(line):
            if record:
                yield record
            body, end = _body(numbered, source, number)
            record = ConllRecord(source, number, header[1], "".join([*before, line]), body, end)
            before = []
        elif line.strip() and (not line.lstrip().startswith("#") or _END.match(line)):
            raise located(source, number, "this line is outside any document; put '#begin document' above it")
        elif record:
            record.closing += line
        else:
            before.append(line)
    if record:
        yield record


def _body(numbered: Iterator[tuple[int, str]], source: str, begin: int) -> tuple[list[str], str]:
    body: list[str] = []
    for _, line in islice(numbered, MAX_LINES):
        if "#" in line and line.lstrip()[0] == "#":
            if _END.match(line):
                return body, line if line.endswith(("\n", "\r")) else line + "\n"
            if BEGIN.match(line):
                break
        body.append(line)
    if len(body) == MAX_LINES:
        raise located(source, begin, f"the document has over {MAX_LINES:,} lines; split it into parts")
    raise located(
        source, begin + len(body), f"missing '#end document' for the document begun on line {begin}"
    )


class ConllRecord(Record):
    def __init__(self, source: str, line: int, name: str, opening: str, body: list[str], closing: str):
        super().__init__(source, line, len(body))
        self.name = name
        self.opening = opening
        self.body = body
        self.closing = closing

    @cached_property
    def _sentence_rows(self) -> list[Sequence[int]]:
        """For each sentence, the indices in `body` of its words."""
        body = self.body
        blanks = [-1, *compress(range(len(body)), map(str.isspace, body)), len(body)]
        comments = set[int]()
        if "#" in "".join(body):  # most documents have none
            comments = {row for row, line in enumerate(body) if "#" in line and line.lstrip()[0] == "#"}
        runs = [range(before + 1, after) for before, after in pairwise(blanks)]
        return list(
            filter(None, [[row for row in run if row not in comments] for run in runs] if comments else runs)
        )

    def _tables(self) -> Iterator[tuple[list[str], int]]:
        """For each sentence, all its cells in one list and their number a row: a column is then a slice."""
        self._check_size()
        self._fill_last_column()
        for rows in self._sentence_rows:
            # A mark between the rows shows whether they are all of one width.
            cells = " \0 ".join(map(self.body.__getitem__, rows)).split()
            cells.append("\0")
            width = len(cells) // len(rows)
            if cells[width - 1 :: width] != ["\0"] * len(rows):
                widths = [len(self.body[row].split()) for row in rows]
                usual = Counter(widths).most_common(1)[0][0]
                row, odd = next(pair for pair in zip(rows, widths, strict=True) if pair[1] != usual)
                problem = f"ragged columns: {odd} here, {usual} in the rest of the sentence"
                raise self.error(f"{problem}; write - in an empty column", row + 1)
            yield _with_whole_speaker(cells, width)

    def _check_size(self) -> None:
        """Cells take far more memory than their characters, so they are counted before they are kept."""
        widest = (max(map(len, self.body), default=0) + 1) // 2  # a cell and its space take two characters
        if widest <= MAX_COLUMNS and len(self.body) * widest <= MAX_CELLS:
            return
        cells = 0
        for row in chain.from_iterable(self._sentence_rows):
            cells += (width := len(self.body[row].split(None, MAX_COLUMNS)))
            if width > MAX_COLUMNS or cells > MAX_CELLS:
                problem = f"a document may have at most {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells"
                raise self.error(f"{problem}; put one word on a line, and split it into parts", row + 1)

    def _fill_last_column(self) -> None:
        """Put - in a last cell that is empty after its tab, which the reference scorer reads as no chain."""
        body = self.body
        if "\t" not in (text := "".join(body)) or not _ENDS_IN_TAB.search(text):
            return
        has_stray_tabs = bool(_CHAIN_THEN_TAB.search(text))
        for rows in self._sentence_rows:
            widths = {row: len(body[row].split()) for row in rows}
            tabbed = [row for row in rows if _ENDS_IN_TAB.search(body[row])]
            full = max(widths.values()) + (len(tabbed) == len(rows) and not has_stray_tabs)
            for row in tabbed:
                if widths[row] == full - 1:
                    body[row] = _ENDS_IN_TAB.sub("\t-", body[row])

    @cached_property
    def _columns(self) -> dict[int, list[str]]:
        """Those that are read, unless a sentence is too narrow to have one before its last."""
        columns: dict[int, list[str]] = {index: [] for index in _READ}
        for cells, width in self._tables():
            for index, column in columns.items():
                if index < width - 2:
                    column += cells[index % (width - 1) :: width]
        return {index: column for index, column in columns.items() if len(column) == self._length}

    def _layer(self, index: int) -> list[str] | None:
        column = self._columns.get(index, [])
        return None if _ABSENT.issuperset(column) else column

    @contextmanager
    def _locating(self) -> Iterator[None]:
        try:
            yield
        except brackets.BracketError as error:
            rows = list(chain.from_iterable(self._sentence_rows))
            raise self.error(str(error), rows[error.word] + 1) from None

    @property
    def genre(self) -> str:
        return identifiers.genre_of(self.name)

    @property
    def verbatim(self) -> str:
        return "".join([self.opening, *self.body, self.closing])

    @property
    def extras(self) -> Iterator[str]:
        columns = [
            cells[index::width]
            for cells, width in self._tables()
            for index in range(TREE + 1, width - 2)
            if index not in (SPEAKER, NAME)
        ]
        if not _ABSENT.issuperset(chain.from_iterable(columns)):
            yield "lemmas, senses and arguments"
        if any(line.lstrip().startswith("#") for line in self.body):
            yield "comments"

    @property
    def words(self) -> Sequence[str | None]:
        """The word column; None for each word of a file that has only names and chains."""
        return self._columns.get(WORD) or [None] * self._length

    @cached_property
    def _length(self) -> int:
        return sum(map(len, self._sentence_rows))

    @cached_property
    def word_chains(self) -> Chains:
        with self._locating():
            return brackets.read_chains(self._columns[CHAIN])

    @cached_property
    def chains(self) -> Chains:
        return text_spans(self.word_chains, self.document.words or [])

    @cached_property
    def document(self) -> Document:
        words, speakers = self._columns.get(WORD), self._columns.get(SPEAKER)
        if words is None:
            narrow = min(zip(self._tables(), self._sentence_rows, strict=True), key=lambda pair: pair[0][1])
            problem = "too few columns: the word goes in the fourth, and coreference (or -) in the last"
            raise self.error(problem, narrow[1][0] + 1)
        tags, tree_bits, name_bits = self._layer(TAG), self._layer(TREE), self._layer(NAME)
        sentences = list(pairwise(accumulate(map(len, self._sentence_rows), initial=0)))
        with self._locating():
            document = Document.from_words(
                [words[start:end] for start, end in sentences],
                name=self.name,
                genre=self.genre,
                speakers=speakers
                and ["" if speakers[at] in _ABSENT else speakers[at] for at, _ in sentences],
                tags=tags and list(map(_tag, tags)),
                trees=brackets.read_trees(tree_bits, sentences) if tree_bits else None,
                names=brackets.read_names(name_bits) if name_bits else None,
            )
        for index in (TAG, TREE, SPEAKER, NAME):  # nothing reads their many strings again
            self._columns.pop(index, None)
        return document

    def with_chains(self, chains: Chains) -> str:
        """The record's own lines with only the last column changed."""
        cells = brackets.write_chains(word_spans(chains, self.document.words or []), self._length)
        old_cells, body = self._columns[CHAIN], self.body.copy()
        rows = list(chain.from_iterable(self._sentence_rows))
        for changed in compress(count(), map(ne, old_cells, cells)):
            before, _, after = body[rows[changed]].rpartition(old_cells[changed])
            body[rows[changed]] = f"{before}{cells[changed]}{after}"
        # The reference scorer looks for chains in everything after the last tab.
        if _CHAIN_LOOKALIKE.search(self.document.text):
            for row, word, cell in zip(rows, self.words, cells, strict=True):
                before, _, after = body[row].rpartition(cell)
                if _CHAIN_LOOKALIKE.search(word or "") and not before.endswith("\t"):
                    body[row] = f"{before}\t{cell}{after}"
        return "".join([self.opening, *body, self.closing])


def _with_whole_speaker(cells: list[str], width: int) -> tuple[list[str], int]:
    """A speaker such as `Mrs Davis` spills into the names column, as one bare word all the way down."""
    while width > NAME + 3 and (spilt := cells[NAME]) not in _ABSENT and _NAME_MARKS.isdisjoint(spilt):
        if set(cells[NAME::width]) != {spilt}:
            break
        cells[SPEAKER::width] = [f"{speaker} {spilt}" for speaker in cells[SPEAKER::width]]
        del cells[NAME::width]
        width -= 1
    return cells, width


def write(record: Record, result: Result) -> str:
    if isinstance(record, ConllRecord):
        return record.with_chains(result.clusters)
    document = tokenised(result)
    words = document.words or []
    name, part = identifiers.source_and_part(document.name, record.line)
    name = identifiers.numbered(name, record.namesakes)
    absent = ["-"] * len(words)
    tags = document.tags or absent
    trees = brackets.write_trees(document.trees, len(words)) if document.trees else absent
    names = brackets.write_names(document.names or [], len(words))
    cells = brackets.write_chains(distinct(word_spans(result.clusters, words)), len(words))
    lines = [f"#begin document ({name}); part {part:03}"]
    for sentence, forms in enumerate(sentence_words(document)):
        voice = "_".join(document.speakers[sentence].split() if document.speakers else ()) or "-"
        for index, (word, form) in enumerate(forms):
            syntax = f"{form}\t{tags[word]}\t{trees[word]}\t-\t-\t-"
            lines.append(
                f"{name.lstrip('#') or '-'}\t{part}\t{index}\t{syntax}\t{voice}\t{names[word]}\t{cells[word]}"
            )
        lines.append("")
    return "\n".join([*lines, "#end document", ""])
