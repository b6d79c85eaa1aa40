"""Files in and out: compression, encodings, and output that appears whole or not at all."""

import codecs
import gzip
import io
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TextIO, cast

from hansieve.errors import HansieveError, located

STANDARD_STREAM = "-"
MAX_DOCUMENT_CHARS = 400_000_000  # of a file's text for one document, annotation columns included
_ENCODING_ADVICE = "name its encoding with --encoding (gb18030, big5, utf-16), or save it as UTF-8"
_CHUNK_CHARS = 1 << 18


def display_name(path: Path) -> str:
    return "<stdin>" if str(path) == STANDARD_STREAM else str(path)


def read_lines(path: Path, encoding: str = "utf-8", advice: str = _ENCODING_ADVICE) -> Iterator[str]:
    """The lines of a file, a `.gz` or standard input, with their line ends as they are."""
    source, count = display_name(path), 0
    try:
        with _open_text(path, encoding) as stream:
            while chunk := stream.read(_CHUNK_CHARS) + stream.readline(MAX_DOCUMENT_CHARS):
                if (position := _first_undecoded(chunk)) >= 0:
                    line = count + chunk.count("\n", 0, position) + 1
                    raise located(source, line, f"this is not {encoding} text; {advice}")
                lines = io.StringIO(chunk, newline="").readlines()
                count += len(lines)
                if len(chunk) >= MAX_DOCUMENT_CHARS:
                    raise located(source, count, "the line is too long; split the input into documents")
                yield from lines
    except UnicodeError as error:
        raise located(source, count + 1, f"this is not {encoding} text; {advice}") from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        problem = f"the gzip data is truncated or damaged after this line ({error}); copy the file again"
        raise located(source, max(count, 1), problem) from error
    except OSError as error:
        raise located(source, None, f"cannot read it: {error.strerror}") from error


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
        stack.callback(stream.detach)
        yield stream


def _first_undecoded(text: str) -> int:
    try:
        text.encode("utf-16-le")
    except UnicodeEncodeError as error:
        return error.start
    return text.find("\0")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that takes the place of `path` only if the block ends well."""
    target = path.resolve()
    scratch = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise located(path, None, f"cannot write it: {error.strerror}") from error
    finally:
        if scratch.exists():
            scratch.unlink()


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[bytes]]:
    """Standard output, or a file (compressed if it is named `.gz`) that is replaced at the end."""
    if path is None or str(path) == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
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
