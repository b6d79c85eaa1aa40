"""How fast each interface is, on text that nothing was tuned to."""

import json
import time
from functools import cache
from itertools import cycle, islice, pairwise
from pathlib import Path
from statistics import median

from harness import Bench, measure, show

from hansieve import Resolver, formats, rewrite_last_turn

_API = (
    "import json, sys, hansieve\n"
    "texts = (json.loads(line)['text'] for line in open(sys.argv[1], encoding='utf-8'))\n"
    "for result in hansieve.Resolver(sys.argv[-1]).stream(texts, batch_size=256): result.clusters"
)
_SENTENCE = "林晓雯是校长，她在这里工作了二十年。"
_SIZE = 100_000
_SHORT = 30
_RUNS, _FLOOR_RUNS = 3, 7
_TURNS = [("user", 20), ("assistant", 180)] * 5  # with their lengths


@cache
def _corpus(data: Path) -> str:
    return "\n".join(record.document.text for record in formats.read([data / "gcdt/text.jsonl.gz"]))


def _prose(bench: Bench, length: int) -> str:
    return "".join(islice(cycle(_corpus(bench.data)), length))


def _as_lines(texts: list[str]) -> str:
    return "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)


def _prose_file(bench: Bench, size: int, each: int = 0) -> Path:
    """This many characters, as one text or cut into texts of `each`."""
    prose, each = _prose(bench, size), each or size
    texts = [prose[start : start + each] for start in range(0, size, each)]
    return bench.write(f"prose-{size}-{each}.jsonl", _as_lines(texts))


def _sentence_file(bench: Bench) -> Path:
    return bench.write("sentence.jsonl", _as_lines([_SENTENCE]))


def floors(bench: Bench) -> None:
    """The speed and memory that every release must have."""
    rows = [["", "Floor", "Measured", "Met", "From"]]

    def add(title: str, form: str, floor: float, value: float, basis: str, *, at_most: bool = False) -> None:
        is_met = value <= floor if at_most else value >= floor
        rows.append([title, form.format(floor), form.format(value), "yes" if is_met else "NO", basis])

    for preset, as_text, floor in (("fast", True, 8), ("fast", False, 8), ("paper", False, 22)):
        run = bench.on_dev(preset, as_text=as_text, runs=_FLOOR_RUNS)
        title = f"{preset}, dev {'as text' if as_text else 'with trees'}, times CoreNLP's speed"
        basis = f"{run.cost.seconds:.2f} s, yardstick {run.yardstick:.1f} s"
        add(title, "{:.1f}", floor, run.yardstick / run.cost.seconds, basis)
    calls = [("resolve", _prose_file(bench, _SIZE, each)) for each in (_SHORT, _SIZE)]
    short, long = (cost.seconds for cost in bench.costs("fast", calls, _FLOOR_RUNS))
    basis = f"{short:.2f} s against {long:.2f} s"
    add(f"Texts of {_SHORT}, share of a long text's rate", "{:.2f}", 0.7, long / short, basis)
    million = bench.cost("fast", "resolve", _prose_file(bench, 1_000_000))
    basis = f"one run of {million.seconds:.0f} s"
    add("A million characters as one text, peak MB", "{:.0f}", 600, million.megabytes, basis, at_most=True)
    cold = bench.cost("fast", "resolve", _sentence_file(bench), runs=_FLOOR_RUNS)
    add("One sentence, cold, seconds", "{:.2f}", 0.4, cold.seconds, f"{_FLOOR_RUNS} runs", at_most=True)
    show("Floors: whole process, one core, medians; the yardstick estimates CoreNLP's time on dev", rows)


def interfaces(bench: Bench) -> None:
    """Each command and the API, on one sentence, many short texts and one long text; and a chat."""
    preset = bench.presets[-1]
    size = _SIZE // 10 if preset == "accurate" else _SIZE
    files = [_sentence_file(bench), _prose_file(bench, size, _SHORT), _prose_file(bench, size)]
    rows = [["", "One sentence, s", f"Texts of {_SHORT}, characters/s", "One long text, characters/s"]]

    def add(title: str, inputs: list[Path], *arguments: str, **how: tuple[str, ...]) -> None:
        one, *others = (
            bench.cost(preset, *arguments, file, runs=runs, **how).seconds
            for file, runs in zip(inputs, (_RUNS, 1, 1), strict=True)
        )
        rows.append([title, f"{one:.2f}", *(f"{size / seconds:,.0f}" for seconds in others)])

    for command in ("resolve", "rewrite", "rewrite --standalone sentence", "entities"):
        add(command, files, *command.split())
    add("Python API", files, program=("-c", _API))
    for name in sorted(formats.READERS.keys() & formats.WRITERS.keys() - {"jsonl"}):
        converted = [file.with_suffix(f".{name}") for file in files]
        for file, target in zip(files, converted, strict=True):
            measure("resolve", file, "-c", "paper", "--to", name, "-o", target)
        add(f"resolve --from {name}", converted, "resolve", "--from", name)
    show(f"{preset}, whole process, on JSON lines where no format is named", rows)
    title = f"{len(_TURNS)} turns, {sum(length for _, length in _TURNS):,} characters"
    rows = [["", "Median ms"], [title, f"{1000 * _chat_seconds(bench, Resolver(preset), size // 2):.0f}"]]
    show(f"{preset}: the last turn of a chat, rewritten by a loaded resolver", rows)


def _chat_seconds(bench: Bench, resolver: Resolver, size: int) -> float:
    """The first chat loads the models, which a median does not feel."""
    prose, times = iter(_prose(bench, size)), [time.perf_counter()]
    for _ in range(size // sum(length for _, length in _TURNS)):
        messages = [{"role": role, "content": "".join(islice(prose, length))} for role, length in _TURNS]
        rewrite_last_turn(messages, resolver)
        times.append(time.perf_counter())
    return median(after - before for before, after in pairwise(times))


def cores(bench: Bench) -> None:
    """Two workers against one, and memory against the number of documents."""
    rows = [["", "Seconds", "Peak MB"]]
    for count, jobs in ((50, 1), (500, 1), (500, 2)):
        cost = measure("resolve", _prose_file(bench, 1000 * count, 1000), "-j", jobs, cores=jobs)
        rows.append([f"{count} texts, -j {jobs}", f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}"])
    show("fast, on texts of 1,000 characters", rows)


def _in_conll(bits: list[tuple[str, str, str]]) -> str:
    rows = "".join(f"d 0 0 {word} {tag} {tree} - - - - * -\n" for word, tag, tree in bits)
    return f"#begin document (d); part 000\n{rows}\n#end document\n"


def scale(bench: Bench) -> None:
    """One document, and one ten times as long."""

    def letters(size: int) -> Path:
        return bench.write(f"letters-{size}.txt", "".join(filter(str.isalpha, _prose(bench, size))))

    def deep_tree(size: int) -> Path:
        bits = [("公司", "NN", "(NP(NP*)")] * size + [("他", "PN", "*" + ")" * size)]
        return bench.write(f"tree-{size}.conll", _in_conll(bits))

    def long_list(size: int) -> Path:
        items = [("、", "PU", "*"), ("北京", "NR", "(NP*)")] * size
        return bench.write(
            f"list-{size}.conll", _in_conll([("他", "PN", "(NP*"), *items, ("等", "ETC", "*)")])
        )

    shapes = {
        "prose": (_SIZE, lambda size: _prose_file(bench, size)),
        "no punctuation": (15_000, letters),
        "one name": (5_000, lambda size: bench.write(f"name-{size}.txt", "王小明来了。" * size)),
        "only pronouns": (5_000, lambda size: bench.write(f"pronouns-{size}.txt", "他她我你，" * size)),
        "a deep tree": (2_000, deep_tree),
        "a long list": (2_000, long_list),
    }
    preset, rows = bench.presets[-1], [["", "Seconds", "Ten times as long", "Ratio", "Peak MB"]]
    for title, (size, make) in shapes.items():
        size //= 25 if preset == "accurate" else 1
        small, large = (bench.cost(preset, "resolve", make(n)) for n in (size, 10 * size))
        figures = (f"{value:.1f}" for value in (small.seconds, large.seconds, large.seconds / small.seconds))
        rows.append([f"{title}, {size:,}", *figures, f"{large.megabytes:.0f}"])
    show(f"{preset}, on long documents", rows)
