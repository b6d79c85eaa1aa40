"""How right each preset is, on dev and beyond it."""

import gzip
import json
import re
from collections import Counter
from dataclasses import replace

from cases import passes, read_cases
from harness import Bench, Cost, measure, score, show

from hansieve import Document, Resolver
from hansieve.cli.common import percent
from hansieve.document import CONVENTIONS
from hansieve.evaluation.metrics import CONLL_METRICS, Scores, Tally


def presets(bench: Bench) -> None:
    """Accuracy, speed and memory of the whole process."""
    rows = [["", "MUC", "CoNLL", "Seconds", "Times CoreNLP's speed", "Peak MB"]]

    def speed(cost: Cost, yardstick: float) -> list[str]:
        return [f"{cost.seconds:.2f}", f"{yardstick / cost.seconds:.2f}", f"{cost.megabytes:.0f}"]

    for preset in bench.presets:
        for title, options in (("dev", ()), ("dev as text", ("--longest-only",))):
            run = bench.on_dev(preset, as_text=bool(options))
            scores = score(run.key, run.response, *options)
            accuracy = percent(scores["muc"]["f1"]), percent(scores["conll"])
            rows.append([f"{preset}, {title}", *accuracy, *speed(run.cost, run.yardstick)])
    run = bench.on_dev(preset, as_text=False)
    rows.append(["score, dev", "", "", *speed(measure("score", run.key, run.response), run.yardstick)])
    show(f"On dev; CoreNLP's time is an estimate, about {run.yardstick:.0f} s", rows)


def elsewhere(bench: Bench) -> None:
    """Other corpora, and short texts."""
    rows = [
        [
            "",
            "MMC CoNLL F1, without singletons",
            "CLUEWSC accuracy",
            "Plain-text cases",
            "Same in both scripts",
        ]
    ]
    dialogue, out = bench.data / "mmc-zh/dev.conll.gz", bench.scratch / "dialogue.conll"
    questions = list(
        map(json.loads, (bench.data / "cluewsc/dev.jsonl").read_text(encoding="utf-8").splitlines())
    )
    cases = read_cases(bench.data.parent / "cases/plain-text.txt")
    scripts = [
        re.findall(r"^# text = (.*)", gzip.decompress(path.read_bytes()).decode(), re.MULTILINE)
        for path in sorted(bench.data.glob("ud-gsd/*.conllu.gz"))
    ]
    for preset in bench.presets:
        measure("resolve", dialogue, "-c", preset, "-o", out, cores=2)
        resolver = Resolver(preset)
        right = sum(_says_coreferent(resolver, each) == (each["label"] == "true") for each in questions)
        same = sum(
            resolver(one).clusters == resolver(other).clusters for one, other in zip(*scripts, strict=True)
        )
        passed = f"{sum(passes(resolver, case) for case in cases)} of {len(cases)}"
        figures = (
            percent(score(dialogue, out, "--singletons", "ignore")["conll"]),
            percent(right / len(questions)),
        )
        rows.append([preset, *figures, passed, percent(same / len(scripts[0]))])
    show("Outside OntoNotes", rows)


def _says_coreferent(resolver: Resolver, question: dict) -> bool:
    target = question["target"]
    ends = {target[f"span{number}_index"] + len(target[f"span{number}_text"]) for number in (1, 2)}
    return any(ends <= {end for _, end in spans} for spans in resolver(question["text"]).clusters)


def confidence(bench: Bench) -> None:
    """Whether `fast` is right as often as it says."""
    resolver, cases = Resolver(), {"links": [], "entities": []}
    for record in bench.records:
        chain_of = _chain_numbers(record.chains)
        for entity in resolver(record.document).entities:
            found = [chain_of.get((mention.start, mention.end)) for mention in entity.mentions]
            cases["entities"].append((entity.confidence, len(set(found)) == 1 and None not in found))
            for mention, chain in zip(entity.mentions[1:], found[1:], strict=True):
                cases["links"].append(
                    (mention.confidence, chain is not None and chain == chain_of.get(mention.antecedent))
                )
    rows = [["Confidence", "Links", "Right", "Entities", "Right"]]
    for low, high in ((0, 0.4), (0.4, 0.6), (0.6, 0.8), (0.8, 0.9), (0.9, 1.01)):
        bins = [[right for value, right in found if low <= value < high] for found in cases.values()]
        cells = [cell for each in bins for cell in (len(each), percent(sum(each) / max(len(each), 1)))]
        rows.append([f"{low} to {min(high, 1)}", *cells])
    show("Reliability of fast on dev", rows)


def _chain_numbers(chains: list) -> dict:
    return {span: number for number, spans in enumerate(chains) for span in spans}


def text(bench: Bench) -> None:
    """The annotator, on dev as text."""
    rows = [["Convention", "Word F1"]]
    for convention in CONVENTIONS:
        resolver, words = Resolver(convention=convention), Tally()
        for record in bench.records:
            found = set(resolver.analyse(Document(record.document.text), "annotate").document.words)
            key = set(record.document.words)
            words += Tally(len(key & found), len(key), len(key & found), len(found))
        rows.append([convention, percent(words.f1)])
    show("fast on dev as text", rows)


_LEARNED = "rank_names: null, rank_nominals: null, rank_pronouns: null, leftover_pronouns: null"
_PARTS = {
    "Everything": "",
    "No genre given": "",
    "No genre given or guessed": "guess_genre: false",
    "NP and QP nodes only": "extract: [phrases]",
    "Every source but the network": "extract: [phrases, determiners, lone_words, names, prefixes, repeats]",
    "No pruner": "prune: {pruner: null, pruner_on_text: null}",
    "Written sieves only": f"sieves: {{{_LEARNED}, merge_entities: null}}",
    "The network's scores for the rankers'": (
        f"sieves: {{{_LEARNED}, merge_entities: {{order: {{best: network_link}}}}}}\n"
        "conditions: {likely_entity: {score: network_link, above: 0.45}}"
    ),
    "No second ranker": "sieves: {merge_entities: null, leftover_pronouns: null}\nthresholds: {t_link: 0.35}",
}


def parts(bench: Bench) -> None:
    """What each part of `fast` gains, with the rest left as trained."""
    rows = [["", "Candidate recall", "After pruning", "CoNLL F1"]]
    for title, change in _PARTS.items():
        resolver = Resolver(bench.write("part.yaml", f"extends: fast\n{change}\n"))
        scores, counts = Scores(), Counter()
        for record in bench.records:
            document = replace(record.document, genre="") if "genre" in title else record.document
            extracted = resolver.analyse(document, "extract")
            pruned = resolver.branch(extracted, after="extract", until="prune")
            candidates, kept = extracted.mentions, pruned.mentions
            key = _chain_numbers(record.chains).keys()
            counts.update(
                key=len(key), found=len(key & candidates.text_spans), kept=len(key & kept.text_spans)
            )
            scores += Scores.of(
                record.chains, resolver.branch(pruned, after="prune").result.clusters, CONLL_METRICS
            )
        rows.append(
            [
                title,
                *(percent(counts[name] / counts["key"]) for name in ("found", "kept")),
                percent(scores.conll),
            ]
        )
    show("The parts of fast, on dev", rows)
