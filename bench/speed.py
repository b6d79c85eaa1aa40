"""How fast each interface is, on text that nothing was tuned to."""

import json
from itertools import cycle, islice

from harness import Bench, measure, show

from hansieve import formats

_API = (
    "import json, sys, hansieve\n"
    "texts = (json.loads(line)['text'] for line in open(sys.argv[2], encoding='utf-8'))\n"
    "for result in hansieve.Resolver(sys.argv[1]).stream(texts): result.clusters"
)
_SIZE = 100_000
_SHORT = 100


def _prose(bench: Bench, length: int) -> str:
    texts = [record.document.text for record in formats.read([bench.data / "gcdt/text.jsonl.gz"])]
    return "".join(islice(cycle("\n".join(texts)), length))


def _as_lines(texts: list[str]) -> str:
    return "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)


def interfaces(bench: Bench) -> None:
    """Each command and the API, on one sentence, many short texts and one long text."""
    rows = [["", "One sentence, s", f"Texts of {_SHORT}, characters/s", "One long text, characters/s"]]
    for preset in bench.presets:
        size, cores = (_SIZE // 10, 2) if preset == "accurate" else (_SIZE, 1)
        prose = _prose(bench, size)
        shapes = [
            ["林晓雯是校长，她在这里工作了二十年。"],
            [prose[n : n + _SHORT] for n in range(0, size, _SHORT)],
            [prose],
        ]
        files = [bench.write(f"{number}.jsonl", _as_lines(texts)) for number, texts in enumerate(shapes)]
        calls = {
            "resolve, JSON lines": [measure("resolve", file, "-c", preset, cores=cores) for file in files],
            "rewrite": [measure("rewrite", file, "-c", preset, cores=cores) for file in files],
            "Python API": [measure(preset, file, program=("-c", _API), cores=cores) for file in files],
        }
        for name in sorted(formats.READERS.keys() & formats.WRITERS.keys() - {"jsonl"}):
            converted = [file.with_suffix(f".{name}") for file in files]
            for file, target in zip(files, converted, strict=True):
                measure("resolve", file, "-c", "paper", "--to", name, "-o", target)
            calls[f"resolve, {name}"] = [
                measure("resolve", file, "--from", name, "-c", preset, cores=cores) for file in converted
            ]
        for title, (one, short, long) in calls.items():
            rows.append(
                [
                    f"{preset}: {title}",
                    f"{one.seconds:.2f}",
                    *(f"{size / each.seconds:,.0f}" for each in (short, long)),
                ]
            )
    show("Whole process", rows)


def cores(bench: Bench) -> None:
    """Two workers against one, and memory against the number of documents."""
    prose, rows = _prose(bench, 10 * _SIZE), [["", "Seconds", "Peak MB"]]
    texts = [prose[start : start + 1000] for start in range(0, len(prose), 1000)]
    for count, jobs in ((100, 1), (1000, 1), (1000, 2)):
        cost = measure("resolve", bench.write("many.jsonl", _as_lines(texts[:count])), "-j", jobs, cores=jobs)
        rows.append([f"{count} texts, -j {jobs}", f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}"])
    show("fast, on texts of 1,000 characters", rows)


def _in_conll(bits: list[tuple[str, str, str]]) -> str:
    rows = "".join(f"d 0 0 {word} {tag} {tree} - - - - * -\n" for word, tag, tree in bits)
    return f"#begin document (d); part 000\n{rows}\n#end document\n"


def scale(bench: Bench) -> None:
    """One document, and one ten times as long."""
    shapes = {
        "prose": (_SIZE, "txt", lambda n: _prose(bench, n)),
        "no punctuation": (15_000, "txt", lambda n: "".join(filter(str.isalpha, _prose(bench, n)))),
        "one name": (5_000, "txt", lambda n: "王小明来了。" * n),
        "only pronouns": (5_000, "txt", lambda n: "他她我你，" * n),
        "a deep tree": (
            2_000,
            "conll",
            lambda n: _in_conll([("公司", "NN", "(NP(NP*)")] * n + [("他", "PN", "*" + ")" * n)]),
        ),
        "a long list": (
            2_000,
            "conll",
            lambda n: _in_conll(
                [("他", "PN", "(NP*"), *[("、", "PU", "*"), ("北京", "NR", "(NP*)")] * n, ("等", "ETC", "*)")]
            ),
        ),
    }
    rows = [["", "Seconds", "Ten times as long", "Ratio", "Peak MB"]]
    for preset in bench.presets:
        for title, (size, suffix, make) in shapes.items():
            size //= 25 if preset == "accurate" else 1
            small, large = (
                measure("resolve", bench.write(f"one.{suffix}", make(n)), "-c", preset)
                for n in (size, 10 * size)
            )
            figures = (
                f"{value:.1f}" for value in (small.seconds, large.seconds, large.seconds / small.seconds)
            )
            rows.append([f"{preset}: {title}, {size:,}", *figures, f"{large.megabytes:.0f}"])
    show("Long documents", rows)
