"""Every `python` and `sh` block of the docs runs, page by page, in a scratch folder.

A `text` block straight after an `sh` block is its transcript, in which … stands for any number of lines.
"""

import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from conftest import ROOT

from hansieve.sieves.custom import CUSTOM_CONDITIONS

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(BLOCK.pattern + r"(?:\n\n```text\n(?!# file:)(.*?)^```$)?", BLOCK.flags)
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/**/*.md"))]


def name_of(page):
    return str(page.relative_to(ROOT))


def examples_by_page():
    """A translation whose examples differ only in their comments shares its original's run."""
    pages = defaultdict(list)
    for page in PAGES:
        found = EXAMPLE.findall(page.read_text(encoding="utf-8"))
        examples = [(language, re.sub(r"(?<=\S)  +# .*", "", code), shown) for language, code, shown in found]
        if any(language in ("python", "sh") for language, _, _ in examples):
            pages[tuple(examples)].append(name_of(page))
    return [pytest.param(examples, id="+".join(names)) for examples, names in pages.items()]


def is_transcript(shown, output):
    pattern = "(?:.*\n)*".join(map(re.escape, shown.split("…\n")))
    return re.fullmatch(pattern, output) is not None


@pytest.mark.parametrize("examples", examples_by_page())
def test_examples_run(examples, tmp_path, monkeypatch, request):
    request.addfinalizer(CUSTOM_CONDITIONS.clear)  # an example may register one
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    namespace = {"__name__": "example"}
    for language, code, shown in examples:
        if named := re.match(r"# file: (\S+)\n", code):
            Path(named[1]).write_text(
                code if language in ("yaml", "python") else code[named.end() :], encoding="utf-8"
            )
        elif language == "python":
            exec(compile(code, "example", "exec"), namespace)
        elif language == "sh":
            run = subprocess.run(["bash", "-eo", "pipefail", "-c", code], capture_output=True, text=True)
            assert run.returncode == 0, code + run.stderr
            assert not shown or is_transcript(shown, run.stdout), code + run.stdout


def prose_of(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`]*`", "", prose_of(page)))
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"
