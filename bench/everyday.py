"""How right each preset is on everyday text, by the scorer that comes with that data."""

import importlib.util
import json
import re
from collections import Counter
from pathlib import Path
from types import ModuleType

from cases import passes, read_cases
from harness import Bench, measure, measure_preset, show

from hansieve import Resolver, rewrite

_BY_PEOPLE = ("wiki", "press", "classic")
_MEASURES = ("chains", "pronouns", "unmixed", "dropped", "speakers")
_BINS = ((0, 0.6), (0.6, 0.8), (0.8, 0.9), (0.9, 1.01))


def _folder(bench: Bench) -> Path:
    return bench.data.parent / "everyday"


def _scorer(bench: Bench) -> ModuleType:
    spec = importlib.util.spec_from_file_location("everyday_score", _folder(bench) / "score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _records(path: Path) -> list[dict]:
    return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))


def _run(bench: Bench, command: str, path: Path, preset: str, *options: str) -> list[dict]:
    out = bench.scratch / "everyday.jsonl"
    measure(command, path, "-c", preset, "-o", out, *options, cores=2)
    return _records(out)


def _cells(measures: dict, names: tuple[str, ...]) -> list[str]:
    return ["" if measures[name] is None else f"{measures[name]:.1f}" for name in names]


def everyday(bench: Bench) -> None:
    """Dev by genre, the other labelled sets, the short cases, and how well the confidences hold."""
    scorer, folder = _scorer(bench), _folder(bench)
    for preset in bench.presets:
        dev = _run(bench, "resolve", folder / "dev.jsonl", preset)
        table = scorer.score(dev)[0]
        for title, is_by_people in (("written by people", True), ("the rest", False)):
            table[title] = scorer.score(
                [each for each in dev if (each["genre"] in _BY_PEOPLE) == is_by_people]
            )[0]["all"]
        for name in ("golem", "speakers"):
            table[name] = scorer.score(_run(bench, "resolve", folder / f"{name}.jsonl", preset))[0]["all"]
        rows = [[title, *_cells(measures, _MEASURES)] for title, measures in table.items()]
        cases, resolver = read_cases(folder.parent / "cases/mistakes.txt"), Resolver(preset)
        passed = sum(passes(resolver, case) for case in cases)
        show(f"{preset} on everyday text; {passed} of {len(cases)} cases pass", [["", *_MEASURES], *rows])
        _reliability(scorer, dev, preset)


def _reliability(scorer: ModuleType, records: list[dict], preset: str) -> None:
    links, entities = [], []
    for record in records:
        key = scorer.Key(record)
        for entity in record["entities"]:
            truths = [key.entity((each["start"], each["end"])) for each in entity["mentions"]]
            for mention, truth in zip(entity["mentions"], truths, strict=True):
                if mention["antecedent"]:
                    links.append(
                        (mention["confidence"], bool(truth) and truth is key.entity(mention["antecedent"]))
                    )
            commonest = max(Counter(id(truth) for truth in truths if truth).values(), default=1)
            entities.append((entity["confidence"], (commonest - 1) / (len(truths) - 1)))
    rows = [["Confidence", "Links", "Right", "Entities", "Their mentions that belong"]]
    for low, high in _BINS:
        bins = [[right for value, right in found if low <= value < high] for found in (links, entities)]
        cells = [cell for each in bins for cell in (len(each), f"{100 * sum(each) / max(len(each), 1):.1f}")]
        rows.append([f"{low} to {min(high, 1)}", *cells])
    show(f"Reliability of {preset} on everyday dev", rows)


def rewriting(bench: Bench) -> None:
    """Edits on dev, a chat's last turn, and the short cases."""
    scorer, folder, names = _scorer(bench), _folder(bench), ("edits", "replaced", "alone")
    for preset in bench.presets:
        rows = [["", *names]]
        for options in ((), ("--standalone", "sentence")):
            measures = scorer.score(_run(bench, "rewrite", folder / "dev.jsonl", preset, *options))[0]["all"]
            rows.append([" ".join(["rewrite", *options]), *_cells(measures, names)])
        show(f"{preset} on everyday dev", rows)
        resolver, rows = Resolver(preset), [["", "As expected", "Unchanged", "Something else"]]
        for path in (folder / "follow-ups.jsonl", folder.parent / "cases/rewrite.jsonl"):
            counts = Counter()
            for record in _records(path):
                texts = [record["expected"], record["text"], rewrite(resolver(record["text"]))]
                if path.parent == folder:  # only a chat's last turn is judged
                    texts = [text.rpartition("\n")[2] for text in texts]
                counts[texts.index(texts[2])] += 1
            rows.append(
                [path.name, *(f"{counts[n]} ({100 * counts[n] / counts.total():.1f}%)" for n in range(3))]
            )
        show(f"{preset}: whole texts", rows)


def novel(bench: Bench) -> None:
    """The mean share of each character's names that lie in that character's own largest entity."""
    path, rows = _folder(bench) / "novel.txt", [["", "Cast", "Entities", "Seconds", "Peak MB"]]
    cast = json.loads(path.with_name("novel-cast.json").read_text(encoding="utf-8"))
    for preset in bench.presets:
        out = bench.scratch / "novel.jsonl"
        cost = measure_preset(preset, "resolve", path, "-o", out)
        (record,) = _records(out)
        spans = sorted(
            (start, end, number) for number, each in enumerate(record["clusters"]) for start, end in each
        )
        entity_at = {end: number for _, end, number in spans}  # the shortest mention that ends there
        largest = []
        for names in cast.values():
            pattern = "|".join(sorted(names, key=len, reverse=True))
            found = [entity_at.get(match.end()) for match in re.finditer(pattern, record["text"])]
            number, count = (
                Counter(each for each in found if each is not None).most_common(1) or [(None, 0)]
            )[0]
            largest.append((number, count / len(found)))
        owners = Counter(number for number, _ in largest)
        share = sum(share for number, share in largest if owners[number] == 1) / len(cast)
        rows.append(
            [
                preset,
                f"{100 * share:.1f}",
                len(record["clusters"]),
                f"{cost.seconds:.1f}",
                f"{cost.megabytes:.0f}",
            ]
        )
    show("The novel", rows)
