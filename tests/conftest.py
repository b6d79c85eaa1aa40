import io
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from corpus import corpus
from hypothesis import settings

from hansieve import Resolver
from hansieve.cli import main

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Training takes longest, so one core starts on it at once."""
    items.sort(key=lambda item: item.path.name != "test_training.py")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Encoders that tests convert stay out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_ASSETS_CACHE", folder := str(tmp_path_factory.mktemp("assets")))
        if constants := sys.modules.get("huggingface_hub.constants"):  # which has read the variable already
            patch.setattr(constants, "HF_ASSETS_CACHE", folder)
        yield


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capfd, monkeypatch, tmp_path):
    """Run the `hansieve` command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        given = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Run(status, *capfd.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    """Write a file into the folder in which `cli` runs."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def conll_file(write):
    return write("news.conll", corpus(3))


@pytest.fixture(scope="session")
def shared():
    """The public data, which is kept outside the project."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the corpora in ../shared, which are not ours to pass on")
    return folder


@pytest.fixture(scope="session")
def fast():
    return Resolver()


@pytest.fixture(scope="session")
def ontonotes():
    """`fast`, under the convention of its corpus."""
    return Resolver(convention="ontonotes")


@pytest.fixture(scope="session")
def paper():
    return Resolver("paper")
