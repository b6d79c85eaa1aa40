"""What is done to each record, in a form that can be sent to another process."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from hansieve import formats, rewriting
from hansieve.config.loading import LoadedConfig
from hansieve.errors import RecordError
from hansieve.formats import jsonl, terminal
from hansieve.formats.record import Record
from hansieve.formats.text import TextRecord
from hansieve.knowledge.facts import KnowledgeError
from hansieve.resolver import Resolver

REWRITE, TERMINAL = "rewrite", "terminal"  # outputs beside the formats
_CHUNK_CHARS = 8_000


@dataclass(frozen=True)
class Outcome:
    """What a run of consecutive records gave."""

    records: int
    output: bytes
    failures: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Job:
    config: LoadedConfig
    output: str
    min_confidence: float = 0
    reannotate: bool = False
    encoder: str | None = None
    device: str = "cpu"
    kind: type[Resolver] = Resolver

    @cached_property
    def resolver(self) -> Resolver:
        # A rewrite weighs whole paths of links, so it needs them all.
        cut = 0 if self.output == REWRITE else self.min_confidence
        return self.kind(
            self.config,
            min_confidence=cut,
            reannotate=self.reannotate,
            encoder=self.encoder,
            device=self.device,
        )

    def __call__(self, records: Sequence[Record]) -> Outcome:
        texts, failures = [], []
        for record in records:
            try:
                texts.append(self._process(record))
            except RecordError as error:
                failures.append(str(error))
        # A lone surrogate can only have come from a JSON escape, and goes out as one again.
        return Outcome(len(records), "".join(texts).encode(errors="backslashreplace"), failures)

    def _process(self, record: Record) -> str:
        try:
            result = self.resolver.resolve(record.document)
        except KnowledgeError as error:
            raise record.error(str(error)) from None
        if self.output == REWRITE:
            rewritten = rewriting.rewrite(result, self.min_confidence)
            if isinstance(record, TextRecord):
                return rewritten
            return jsonl.line_of({**record.fields, "rewritten": rewritten})
        return (terminal.write_coloured if self.output == TERMINAL else formats.WRITERS[self.output])(
            record, result
        )


def chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Enough work in each to be worth sending to a worker, and to be worth a checkpoint."""
    chunk, size = [], 0
    for record in records:
        chunk.append(record)
        size += record.size
        if size >= _CHUNK_CHARS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
