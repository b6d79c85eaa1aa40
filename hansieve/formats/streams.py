"""Files in and out: compression, encodings, and output that appears whole or not at all."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, TextIO, cast

from hansieve.errors import HansieveError, located
from hansieve.files import replacing

STANDARD_STREAM = "-"
MAX_LINE_CHARS = 50_000_000
_ENCODING_ADVICE = "name its encoding with --encoding (gb18030, big5, utf-16), or save it as UTF-8"
_CHUNK_CHARS = 1 << 16


class Lines:
    """The lines of a file, a `.gz` or standard input, with their line ends as they are."""

    def __init__(self, path: Path, encoding: str = "utf-8", advice: str = _ENCODING_ADVICE) -> None:
        self.source = "<stdin>" if str(path) == STANDARD_STREAM else str(path)
        self.is_strict = True  # if not, a line that is not `is_decoded` is the reader's to report
        self._undecodable = f"this is not {encoding} text; {advice}"
        self._count = 0
        self._lines = chain.from_iterable(self._runs(path, encoding))

    def __iter__(self) -> Iterator[str]:
        return self._lines

    def _runs(self, path: Path, encoding: str) -> Iterator[Iterable[str]]:
        try:
            with _open_text(path, encoding) as stream:
                while chunk := stream.read(_CHUNK_CHARS) + stream.readline(MAX_LINE_CHARS):
                    lines = io.StringIO(chunk, newline="").readlines()
                    if len(lines[-1]) >= MAX_LINE_CHARS:
                        problem = f"the line has over {MAX_LINE_CHARS:,} characters; split it into documents"
                        raise located(self.source, self._count + len(lines), problem)
                    yield lines if is_decoded(chunk) else self._checked(lines)
                    self._count += len(lines)
        except UnicodeError as error:
            raise located(self.source, self._count + 1, self._undecodable) from error
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            problem = f"the gzip data is truncated or damaged after this line ({error}); copy the file again"
            raise located(self.source, max(self._count, 1), problem) from error
        except OSError as error:
            raise located(self.source, None, f"cannot read it: {error.strerror}") from error

    def _checked(self, lines: list[str]) -> Iterator[str]:
        for number, line in enumerate(lines, self._count + 1):
            if self.is_strict and not is_decoded(line):
                raise located(self.source, number, self._undecodable)
            yield line


@contextmanager
def _open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    try:
        codec = codecs.lookup(encoding).name
        "".encode(codec)  # refuses codecs, such as base64, that are not text encodings
    except LookupError:
        raise HansieveError(f"unknown encoding '{encoding}'; try utf-8, gb18030, big5 or utf-16") from None
    with ExitStack() as stack:
        raw = sys.stdin.buffer if str(path) == STANDARD_STREAM else stack.enter_context(path.open("rb"))
        if path.suffix.lower() == ".gz":
            raw = cast(io.BufferedReader, stack.enter_context(gzip.open(raw)))
        # Undecodable bytes come through as lone surrogates, which lets us name their line.
        stream = io.TextIOWrapper(raw, "utf-8-sig" if codec == "utf-8" else codec, "surrogateescape", "")
        stack.callback(lambda: stream.closed or stream.detach())  # the collector may close it first
        yield stream


def is_decoded(text: str) -> bool:
    """False for undecodable bytes, and for the NULs that UTF-16 shows when it is read as UTF-8."""
    try:
        text.encode("utf-32")
    except UnicodeEncodeError:
        return False
    return "\0" not in text


def is_replaceable(path: Path) -> bool:
    """Standard output, devices and pipes can only be written to as they are."""
    return str(path) != STANDARD_STREAM and (path.is_file() or not path.exists())


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[bytes]]:
    """Standard output, or a file (compressed if it is named `.gz`) that is replaced at the end."""
    if path is None or str(path) == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif not is_replaceable(path):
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
