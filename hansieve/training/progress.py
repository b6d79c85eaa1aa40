"""How training says what it is doing: bars on a terminal, a line a step everywhere."""

import logging
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
log = logging.getLogger("hansieve.training")


def progress(items: Iterable[T], description: str) -> Iterable[T]:
    return tqdm(items, description, leave=False, disable=None)


def show_progress() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
