"""The `hansieve` command. Each subcommand parses its arguments, calls the library and prints."""

import argparse
import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from hansieve import __version__
from hansieve.errors import HansieveError

# Each module registers the command of its name, and any others that are listed.
_MODULES = {
    "resolve": ("rewrite",),
    "entities": (),
    "score": (),
    "convert": (),
    "train": ("tune",),
    "check": ("reference",),
    "explain": (),
    "ablate": (),
    "compare": (),
    "errors": (),
}


def parser(command: str | None = None) -> argparse.ArgumentParser:
    """For every command; or, given the name of one, for that alone, so that no other is imported."""
    root = argparse.ArgumentParser(
        "hansieve", description="Find which phrases in a Chinese text refer to the same thing."
    )
    root.add_argument("--version", action="version", version=f"hansieve {__version__}")
    commands = root.add_subparsers(title="commands", metavar="COMMAND", required=True)
    named = [module for module, others in _MODULES.items() if command in (module, *others)]
    for module in named or _MODULES:
        import_module(f"{__name__}.{module}").register(commands)
    return root


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # output is UTF-8, whatever the locale gives a pipe
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Importing and resolving make millions of objects and few cycles; collecting less often saves a fifth.
    gc.set_threshold(200_000, 10, 10)
    atexit.register(gc.freeze)  # a last collection would only delay the exit
    from hansieve.cli.common import report  # with most of the package, so only now

    arguments = sys.argv[1:] if arguments is None else arguments
    options = parser(*arguments[:1]).parse_args(arguments)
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
