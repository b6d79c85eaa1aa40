"""All that a config may name, from the registries themselves: as a listing, a page and a JSON Schema."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from hansieve.config.conditions import FORMS, MEANINGS, MENTION_SCORES
from hansieve.config.lexicon import lexicon_of
from hansieve.config.loader import PRESETS, LoadedConfig
from hansieve.config.schema import FORMAT, Condition, Config
from hansieve.lexicon import bundled
from hansieve.mention.extraction import SOURCES
from hansieve.mention.relations import RELATIONS
from hansieve.mention.table import ATTRIBUTES
from hansieve.sieves.custom import CUSTOM_CONDITIONS, CustomPairCondition
from hansieve.sieves.scores import PAIR_SCORES

_INTRODUCTION = """\
# Reference

What a rule can use. `hansieve reference --markdown` writes this page; `hansieve reference WORD` searches it,
and `-c FILE` adds your own conditions and lists. [Rules](rules.md) describes the config file."""
_NEEDS_QUOTES = re.compile(r"[^\w]")


@dataclass(frozen=True)
class Section:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]

    @property
    def key(self) -> str:
        return self.title.lower().replace(" ", "_")

    @property
    def records(self) -> list[dict[str, str]]:
        return [dict(zip(map(str.lower, self.headings), row, strict=True)) for row in self.rows]


def sections(loaded: LoadedConfig, search: str = "") -> list[Section]:
    """Those with a row that mentions `search`."""
    lexicon, patterns = lexicon_of(loaded), bundled("patterns") | loaded.config.patterns
    everything = [
        Section(
            "Tests", ["Name", "Takes", "Meaning"], [[k, ", ".join(FORMS[k]), MEANINGS[k]] for k in FORMS]
        ),
        Section("Attributes", ["Name", "Type", "Meaning"], _attributes()),
        Section(
            "Relations", ["Name", "Meaning"], [[name, _summary(each)] for name, each in RELATIONS.items()]
        ),
        Section("Scores", ["Name", "Of", "Needs", "Meaning"], _scores()),
        Section("Conditions", ["Name", "Of", "Definition"], _conditions(loaded.config)),
        Section(
            "Word lists",
            ["Name", "Size", "Words"],
            [[name, str(len(words)), " ".join(sorted(words))] for name, words in lexicon.lists.items()],
        ),
        Section(
            "Tag classes", ["Name", "Tags"], [[name, " ".join(tags)] for name, tags in lexicon.tags.items()]
        ),
        Section("Patterns", ["Name", "Expression"], list(patterns.items())),
        Section("Sources", ["Name", "Extracts"], [[name, _summary(each)] for name, each in SOURCES.items()]),
    ]
    found = [
        replace(each, rows=[row for row in each.rows if search.lower() in " ".join([each.key, *row]).lower()])
        for each in everything
    ]
    return [section for section in found if section.rows]


def _summary(function: Callable[..., object]) -> str:
    return " ".join((function.__doc__ or "").split())


def _attributes() -> list[list[str]]:
    return [
        [name, each.kind, each.description + (f" One of: {', '.join(each.values)}." if each.values else "")]
        for name, each in ATTRIBUTES.items()
        if name not in MENTION_SCORES
    ]


def _scores() -> list[list[str]]:
    return [
        *([name, "mention", ATTRIBUTES[name].needs, ATTRIBUTES[name].description] for name in MENTION_SCORES),
        *([name, "pair", each.needs, each.description] for name, each in PAIR_SCORES.items()),
    ]


def _conditions(config: Config) -> list[list[str]]:
    rows = [
        [
            name,
            "pair" if isinstance(each, CustomPairCondition) else "mention",
            f"Python: {_summary(each.holds)}",
        ]
        for name, each in CUSTOM_CONDITIONS.items()
        if name not in config.conditions
    ]
    for name, spec in config.conditions.items():
        rows.append(
            [name, "mention" if spec.attr or spec.score in MENTION_SCORES else "pair", _as_yaml(spec)]
        )
    return sorted(rows, key=lambda row: row[1])


def _as_yaml(spec: Condition) -> str:
    def flow(value: Any) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(flow, value))}]"
        is_plain = not _NEEDS_QUOTES.search(str(value).replace(".", ""))
        return str(value) if is_plain else json.dumps(value, ensure_ascii=False)

    return "{" + ", ".join(f"{key}: {flow(value)}" for key, value in msgspec.to_builtins(spec).items()) + "}"


def markdown(listed: Sequence[Section]) -> str:
    lines = [_INTRODUCTION]
    for section in listed:
        cells = [
            [
                f"`{cell}`" if cell is row[0] or cell.startswith("{") or section.key == "patterns" else cell
                for cell in row
            ]
            for row in section.rows
        ]
        lines += ["", f"## {section.title}", ""]
        for row in (section.headings, ["---"] * len(section.headings), *cells):
            lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |")
    return "\n".join(lines)


def json_schema() -> dict[str, Any]:
    """The schema of one file, which unlike a merged config may say `null` to drop what it inherits."""
    schema = msgspec.json.schema(Config)
    parts = schema["$defs"]
    condition, config = parts["Condition"]["properties"], parts["Config"]["properties"]
    for key in (*FORMS.keys() - {"score", "relation", "between", "within", "nth_last"}, "with"):
        condition[key] = {"enum": list(ATTRIBUTES)}
    condition["score"] = {"enum": [*MENTION_SCORES, *PAIR_SCORES]}
    condition["relation"] = {"enum": list(RELATIONS)}
    for key, meaning in MEANINGS.items():
        condition[key]["description"] = meaning
    # Every scalar is read as text, whatever an editor takes it for.
    words = {"type": "array", "items": {"type": ["string", "number", "boolean"]}}
    condition["in"] = parts["Addition"]["properties"]["add"] = words
    config["lists"]["additionalProperties"] = {"anyOf": [words, {"$ref": "#/$defs/Addition"}]}
    condition["above"] = condition["below"] = {
        "type": ["number", "string"],
        "description": "A number or a threshold.",
    }
    condition["in_list"] = {"type": "string", "examples": list(bundled("words"))}
    parts["Best"]["properties"]["best"] = {"enum": list(PAIR_SCORES)}
    config["format"] = {"const": FORMAT}
    config["extends"] = {"type": "string", "examples": sorted(PRESETS)}
    config["extract"]["items"] = {"enum": list(SOURCES)}
    for part in parts.values():
        for name, spec in part["properties"].items():
            if "additionalProperties" in spec:
                spec["additionalProperties"] = _or_null(spec["additionalProperties"])
            part["properties"][name] = _or_null(spec)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _or_null(spec: dict[str, Any]) -> dict[str, Any]:
    return spec if {"type": "null"} in spec.get("anyOf", ()) else {"anyOf": [spec, {"type": "null"}]}
