"""Writes a file so that it appears whole or not at all, by one run at a time."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hansieve.errors import located


def scratch_beside(target: Path) -> Path:
    return target.with_name(f".{target.name}.{os.getpid()}.partial")


def prepare(scratch: Path, target: Path) -> None:
    """Create the scratch file. An existing target may be private, so its next contents are too."""
    if target.exists():
        scratch.touch(0o600)
        scratch.chmod(0o600)  # a stopped run may have left it
    else:
        scratch.touch()


def put_in_place(scratch: Path, target: Path) -> None:
    if target.exists():
        shutil.copymode(target, scratch)
    scratch.replace(target)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that takes the place of `path` only if the block ends well."""
    target = path.resolve()
    scratch = scratch_beside(target)
    try:
        prepare(scratch, target)
        yield scratch
        put_in_place(scratch, target)
    except InterruptedError:  # a fault of the work, not of the file
        raise
    except OSError as error:
        raise located(path, None, f"cannot write it: {error.strerror}") from error
    finally:
        if scratch.exists():
            scratch.unlink()


@contextmanager
def reserved(path: Path) -> Iterator[None]:
    """Refuse any other run that would write `path` during the block. A killed run holds nothing."""
    from filelock import FileLock, Timeout

    target = path.resolve()
    marker = target.with_name(f".{target.name}.lock")
    lock = FileLock(marker, timeout=0)
    try:
        target.parent.stat()  # or the lock would create a mistyped folder
        lock.acquire()
    except Timeout:
        raise located(path, None, "another run is writing it; wait for that run, or stop it") from None
    except OSError as error:
        raise located(path, None, f"cannot write it: {error.strerror}") from error
    try:
        yield
    finally:
        with suppress(OSError):  # Windows cannot remove an open file; there the release removes it
            marker.unlink()
        lock.release()
