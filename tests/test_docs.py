"""Every `python` and `sh` block of the docs runs, page by page, in a scratch folder."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [*ROOT.glob("README*.md"), *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [p for p in PAGES if {"python", "sh"} & dict(blocks(p)).keys()], ids=name_of)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    namespace = {"__name__": "example"}
    for language, code in blocks(page):
        if named := re.match(r"# file: (\S+)\n", code):
            Path(named[1]).write_text(
                code if language in ("yaml", "python") else code[named.end() :], encoding="utf-8"
            )
        elif language == "python":
            exec(compile(code, page.name, "exec"), namespace)
        elif language == "sh":
            run = subprocess.run(["bash", "-eo", "pipefail", "-c", code], capture_output=True, text=True)
            assert run.returncode == 0, code + run.stderr


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
