"""Files in and out: compression, encodings, and output that appears whole or not at all."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import IO, cast

from hansieve.errors import HansieveError, located
from hansieve.files import replacing

STANDARD_STREAM = "-"
MAX_LINE_CHARS = 50_000_000
MAX_DOCUMENT_CHARS = 100_000_000  # of its file, annotation and all
_ENCODING_ADVICE = "name its encoding with --encoding (gb18030, big5, utf-16), or save it as UTF-8"
_BLOCK_BYTES = 1 << 16
_SIGNATURES = {
    rb"\x1f\x8b": "gzip data; unpack it, or end its name in .gz",
    rb"PK\x03\x04": "a Word (.docx), Excel (.xlsx), EPUB or other zip file; save or unpack it as plain text",
    rb"\xd0\xcf\x11\xe0": "a Word (.doc) or Excel (.xls) file; save it as plain text or CSV",
    rb"%PDF-": "a PDF file; extract its text first, for example with pdftotext",
    rb"\{\\rtf": "an RTF file; save it as plain text",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": "bzip2, xz, zstd, 7z or RAR data; unpack it",
    rb"PAR1\x15": "a Parquet file; export it as JSON lines",
    rb"\x89PNG|\xff\xd8\xff": "an image; give its text",
}


class Lines:
    """The lines of a file, a `.gz` or standard input, as soon as they come, with their line ends."""

    def __init__(self, path: Path, encoding: str = "utf-8", advice: str = _ENCODING_ADVICE) -> None:
        self.source = "<stdin>" if str(path) == STANDARD_STREAM else str(path)
        self.is_strict = True  # if not, a line that is not `is_decoded` is the reader's to report
        self.is_drained = False  # whether asking for more might mean waiting on another program
        self._undecodable = f"this is not {encoding} text; {advice}"
        self._count = self._document_chars = 0
        self._lines = chain.from_iterable(self._runs(path, codec_of(encoding)))

    def __iter__(self) -> Iterator[str]:
        return self._lines

    def end_document(self) -> int:
        """Start counting towards the next document's limit, and return roughly what this one took."""
        chars, self._document_chars = self._document_chars, 0
        return chars

    def _runs(self, path: Path, codec: str) -> Iterator[Iterable[str]]:
        can_wait = is_stream(path)
        try:
            with _open_bytes(path) as stream:
                for text in self._whole_lines(stream, codec):
                    lines = io.StringIO(text, newline="").readlines()
                    last, is_sound = len(lines) - 1, is_decoded(text)
                    while last > 0 and lines[last].isspace():
                        last -= 1
                    for run, is_drained in ((lines[:last], False), (lines[last:], can_wait)):
                        self.is_drained = is_drained
                        yield run if is_sound else self._checked(run)
                        self._count += len(run)
        except UnicodeError as error:
            raise located(self.source, self._count + 1, self._undecodable) from error
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            problem = f"the gzip data is truncated or damaged after this line ({error}); copy the file again"
            raise located(self.source, max(self._count, 1), problem) from error
        except OSError as error:
            raise located(self.source, None, f"cannot read it: {error.strerror}") from error

    def _whole_lines(self, stream: IO[bytes], codec: str) -> Iterator[str]:
        """Pieces of the text that end where a line does. A text stream would wait to fill its buffer."""
        # Undecodable bytes come through as lone surrogates, which lets us name their line.
        decoder = codecs.getincrementaldecoder(codec)("surrogateescape")
        block = stream.read(_BLOCK_BYTES)
        for signature, kind in _SIGNATURES.items():
            if re.match(signature, block):
                raise located(self.source, None, f"this is not text but {kind}")
        begun: list[str] = []
        while block:
            text = decoder.decode(block)
            self._document_chars += len(text)
            end = text.rfind("\n") + 1
            if end := text.rfind("\r", end, -1) + 1 or end:  # a last \r may be half of a line's end
                yield "".join([*begun, text[:end]])
                begun.clear()
            begun.append(text[end:])
            self._check_limits(sum(map(len, begun)))
            block = stream.read(_BLOCK_BYTES)
        yield "".join([*begun, decoder.decode(b"", final=True)])

    def _check_limits(self, line_chars: int) -> None:
        if line_chars > MAX_LINE_CHARS:
            problem = f"the line has over {MAX_LINE_CHARS:,} characters; split it into documents"
            raise located(self.source, self._count + 1, problem)
        if self._document_chars > MAX_DOCUMENT_CHARS:
            problem = f"a document or JSON array may take at most {MAX_DOCUMENT_CHARS:,} characters; split it"
            raise located(self.source, self._count + 1, problem)

    def _checked(self, lines: list[str]) -> Iterator[str]:
        for number, line in enumerate(lines, self._count + 1):
            if self.is_strict and not is_decoded(line):
                raise located(self.source, number, self._undecodable)
            yield line


def codec_of(encoding: str) -> str:
    try:
        codec = codecs.lookup(encoding).name
        "".encode(codec)  # refuses codecs, such as base64, that are not text encodings
    except LookupError:
        raise HansieveError(f"unknown encoding '{encoding}'; try utf-8, gb18030, big5 or utf-16") from None
    return "utf-8-sig" if codec == "utf-8" else codec


def _open_bytes(path: Path) -> AbstractContextManager[IO[bytes]]:
    """Unbuffered: a read gives what is ready, and a thread that waits in one cannot block the exit."""
    if str(path) == STANDARD_STREAM:
        return nullcontext(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer))
    return cast(IO[bytes], gzip.open(path)) if path.suffix.lower() == ".gz" else path.open("rb", buffering=0)


def is_decoded(text: str) -> bool:
    """False for undecodable bytes, and for the NULs that UTF-16 shows when it is read as UTF-8."""
    try:
        text.encode("utf-16")
    except UnicodeEncodeError:
        return False
    return "\0" not in text


def is_stream(path: Path) -> bool:
    """Standard streams, devices and pipes cannot be read twice, and are written to as they are."""
    return str(path) == STANDARD_STREAM or (path.exists() and not path.is_file())


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[bytes]]:
    """Standard output, or a file (compressed if it is named `.gz`) that is replaced at the end."""
    if path is None or str(path) == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif is_stream(path):
        with path.open("wb") as stream:
            yield stream
    else:
        with replacing(path) as scratch, scratch.open("wb") as stream, ExitStack() as stack:
            if path.suffix.lower() == ".gz":
                yield cast(IO[bytes], stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0)))
            else:
                yield stream


def write_text(path: Path | None, text: str) -> None:
    with open_output(path) as stream:
        stream.write(text.encode())
