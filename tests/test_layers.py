"""Imports run one way."""

import ast
import os
import subprocess
import sys
from graphlib import TopologicalSorter

from conftest import ROOT

import hansieve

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


def test_resolving_imports_only_what_it_uses_and_turns_telemetry_off():
    code = """import os, sys, hansieve.cli; hansieve.cli.main()
print(os.environ["ORT_DISABLE_TELEMETRY"], *sys.modules)"""
    command = [sys.executable, "-c", code, "resolve", ROOT / "data/story.txt"]
    unset = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, env=unset)
    is_off, *modules = run.stdout.splitlines()[-1].split()
    unused = {"scipy", "torch", "hansieve.evaluation", "hansieve.collection.register"}
    assert (is_off, {"numpy", *unused}.intersection(modules)) == ("1", {"numpy"})


def test_type_checkers_and_programs_see_the_same_public_names():
    nodes = ast.walk(ast.parse(MODULES["hansieve"].read_text(encoding="utf-8")))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.module in MODULES]
    homes = {alias.name: node.module for node in imports for alias in node.names}
    assert homes == {name: getattr(hansieve, name).__module__ for name in hansieve.__all__}
    assert set(homes) <= set(dir(hansieve))
    assert not hasattr(hansieve, "Resolve")
