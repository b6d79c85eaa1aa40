"""The `hansieve` command. Each subcommand parses its arguments, calls the library and prints."""

import argparse
import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

from hansieve import __version__
from hansieve.cli import ablate, check, compare, convert, entities, errors, explain, resolve, score, train
from hansieve.cli.common import report
from hansieve.errors import HansieveError

_COMMANDS = (resolve, entities, score, convert, train, check, explain, ablate, compare, errors)


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        "hansieve", description="Find which phrases in a Chinese text refer to the same thing."
    )
    root.add_argument("--version", action="version", version=f"hansieve {__version__}")
    commands = root.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _COMMANDS:
        module.register(commands)
    return root


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # output is UTF-8, whatever the locale gives a pipe
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    options = parser().parse_args(arguments)
    # Resolving makes millions of short-lived tuples and few cycles; collecting less often saves a fifth.
    gc.set_threshold(200_000, 10, 10)
    atexit.register(gc.freeze)  # a last collection would only delay the exit
    try:
        return int(options.run(options) or 0)
    except HansieveError as error:
        report(f"error: {error}")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the final flush complains
        return 128 + 13
    except InterruptedError as error:
        report(f"error: {error.strerror}")
    except OSError as error:
        report(f"error: {error.filename or 'output'}: {error.strerror}")
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 1
