"""What is done to each record, in a form that can be sent to another process."""

from collections.abc import Generator
from dataclasses import dataclass, field
from functools import cached_property

import msgspec

from hansieve import formats, rewriting
from hansieve.batch.sources import Chunk
from hansieve.collection.profiles import profile_of
from hansieve.config.loader import LoadedConfig
from hansieve.document import Document, Result
from hansieve.errors import HansieveError, RecordError
from hansieve.formats import jsonl, terminal
from hansieve.formats.record import Record
from hansieve.formats.text import TextRecord
from hansieve.knowledge.facts import KnowledgeError
from hansieve.knowledge.given import with_only_mentions
from hansieve.passages import last_turn
from hansieve.resolver import Resolver

# Outputs beside the formats: one rewritten text, several of them, and entities in colour.
TEXT, TEXTS, TERMINAL = "text", "texts", "terminal"
PROFILES = "profiles"  # JSON lines, for the second pass that joins entities across documents


@dataclass(frozen=True)
class Outcome:
    """What a chunk gave."""

    records: int
    output: bytes
    failures: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    part: int = 0


Outcomes = Generator[Outcome, None, None]  # closing it stops the work


@dataclass(frozen=True)
class Job:
    config: LoadedConfig
    rewrites: bool
    min_confidence: float = 0
    reannotate: bool = False
    encoder: str | None = None
    device: str = "cpu"
    kind: type[Resolver] = Resolver
    convention: str | None = None
    singletons: bool = False
    standalone: rewriting.Units | None = None
    mentions_given: bool = False

    @cached_property
    def resolver(self) -> Resolver:
        # A rewrite weighs whole paths of links, so it needs them all.
        cut = 0 if self.rewrites else self.min_confidence
        return self.kind(
            self.config,
            min_confidence=cut,
            reannotate=self.reannotate,
            encoder=self.encoder,
            device=self.device,
            convention=self.convention,
            singletons=self.singletons,
        )

    def __call__(self, chunk: Chunk) -> Outcome:
        documents, texts, faults = {}, [], dict[int, HansieveError]()
        for number, record in enumerate(chunk.records):
            try:
                documents[number] = self._document(record)
            except RecordError as error:
                faults[number] = error
        # A reader's layers need no check.
        results = self.resolver.resolve_together(list(documents.values()))
        for number in documents:
            record = chunk.records[number]
            try:
                texts.append(self._written(record, next(results), chunk.output))
            except KnowledgeError as error:
                faults[number] = record.error(str(error))
            except RecordError as error:
                faults[number] = error
        failures = [str(faults[number]) for number in sorted(faults)]
        # A lone surrogate can only have come from a JSON escape, and goes out as one again.
        output = b"".join([text.encode(errors="backslashreplace") for text in texts])
        warnings = [warning for record in chunk.records for warning in record.warnings]
        return Outcome(len(chunk.records), output, failures, warnings, chunk.part)

    def _document(self, record: Record) -> Document:
        document = record.document
        if self.mentions_given:
            if not (chains := record.chains):
                record.warnings.append(f"{record.source} has documents that mark no mentions to link")
            document = with_only_mentions(document, chains)
        return document

    def _written(self, record: Record, result: Result, output: str) -> str:
        if output == PROFILES:
            name = result.document.name or f"{record.file_name}:{record.line}"
            return msgspec.json.encode(profile_of(result, name)).decode() + "\n"
        if not self.rewrites:
            return (terminal.write_coloured if output == TERMINAL else formats.WRITERS[output])(
                record, result
            )
        edits = rewriting.Editor(result, self.min_confidence, self.resolver.lexicon).edits(self.standalone)
        rewritten = rewriting.edited(result.text, edits)
        if output in (TEXT, TEXTS) and isinstance(record, TextRecord):
            return rewritten + "\n" * (output == TEXTS and not rewritten.endswith("\n"))
        if isinstance(record, jsonl.JsonRecord) and record.chat:
            rewritten, edits = last_turn(record.chat, edits)
        return jsonl.line_with(record, {"rewritten": rewritten, "edits": [edit._asdict() for edit in edits]})
