"""Imports run one way."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

from conftest import ROOT

LAYERS = [
    {"errors"},
    {"document"},
    {"files"},
    {"archive", "boundaries"},
    {"lexicon"},
    {"layout", "chat"},
    {"models"},
    {"knowledge"},
    {"formats", "annotate"},
    {"mention"},
    {"sieves"},
    {"config", "results"},
    {"analysis"},
    {"stages"},
    {"resolver", "rewriting"},
    {"conversion", "passages", "collection"},
    {"batch", "evaluation", "integrations"},
    {"training"},
    {"baselines"},
    {"__init__"},
    {"cli"},
    {"__main__"},
]
LEVELS = {part: level for level, parts in enumerate(LAYERS) for part in parts}


MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "hansieve").rglob("*.py")
}


def imported(module):
    """Wherever in the file, and even if only for types."""
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in MODULES)
        elif isinstance(node, ast.ImportFrom) and node.module in MODULES:
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


def part_of(module):
    return f"{module}.__init__".split(".")[1]


def test_no_part_imports_one_above_or_beside_it():
    pairs = {(part_of(module), part_of(other)) for module in MODULES for other in imported(module)}
    assert [(part, other) for part, other in pairs if other != part and LEVELS[other] >= LEVELS[part]] == []


def test_no_modules_import_each_other_in_a_circle():
    order = TopologicalSorter({module: set(imported(module)) for module in MODULES}).static_order()
    assert set(order) == MODULES.keys()


def test_resolving_imports_neither_scipy_nor_torch():
    command = [sys.executable, "-X", "importtime", "-m", "hansieve", "resolve", ROOT / "data/story.txt"]
    lines = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr.splitlines()
    assert {line.split()[-1] for line in lines} & {"numpy", "scipy", "torch"} == {"numpy"}
