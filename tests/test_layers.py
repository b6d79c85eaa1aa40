"""Imports run one way."""

import ast

from conftest import ROOT

LAYERS = [
    {"errors"},
    {"document"},
    {"files"},
    {"archive", "recutting"},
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
    {"conversion", "passages"},
    {"batch", "evaluation", "integrations"},
    {"training"},
    {"baselines"},
    {"__init__"},
    {"cli"},
    {"__main__"},
]
LEVELS = {part: level for level, parts in enumerate(LAYERS) for part in parts}


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for package, *parts in ((prefix + alias.name).split(".") for alias in node.names):
                if package == "hansieve":
                    yield parts[0] if parts and parts[0] in LEVELS else "__init__"


def test_no_part_imports_one_above_or_beside_it():
    wrong = []
    for path in (ROOT / "hansieve").rglob("*.py"):
        part = path.relative_to(ROOT / "hansieve").parts[0].removesuffix(".py")
        wrong += [
            (path.name, other)
            for other in imported_parts(path)
            if other != part and LEVELS[other] >= LEVELS[part]
        ]
    # Jupyter looks for its hook on the result itself, which imports the viewer only when it is shown.
    assert wrong == [("document.py", "formats")]
