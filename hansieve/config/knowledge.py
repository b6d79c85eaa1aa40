"""The user's knowledge in a config: its dictionaries, and the rules through which it wins."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from hansieve.config.parser import parse_file
from hansieve.config.schema import Config
from hansieve.errors import located
from hansieve.formats.streams import Lines
from hansieve.knowledge.facts import GeneralFacts, KnowledgeError, dictionary_entry


@cache
def _rules() -> Config:
    return msgspec.convert(parse_file(Path(__file__).with_suffix(".yaml")).data, Config, strict=False)


def is_knowledge_filter(name: str) -> bool:
    return name in _rules().prune


def with_knowledge_rules(config: Config) -> Config:
    rules = _rules()
    if rules.vetoes.keys() <= config.vetoes.keys():
        return config
    sieves = {
        name: replace(
            sieve, rules={key: replace(rule, exempt=list(config.vetoes)) for key, rule in sieve.rules.items()}
        )
        for name, sieve in rules.sieves.items()
    }
    sparing = {
        name: replace(each, mention=each.mention and [*each.mention, "not known_mention"])
        for name, each in config.prune.items()
    }
    return replace(
        config,
        conditions=config.conditions | rules.conditions,
        extract=config.extract and [*config.extract, *rules.extract],
        prune=rules.prune | sparing,
        vetoes=rules.vetoes | config.vetoes,
        sieves=sieves | config.sieves,
        pipeline=[rules.pipeline[0], *config.pipeline, *rules.pipeline[1:]],
    )


def with_facts(config: Config, facts: GeneralFacts) -> Config:
    """The config with these facts beside its own. Dictionaries are read now, so workers need no files."""
    own = config.knowledge or GeneralFacts()
    entries = [entry for name in facts.dictionaries for entry in _entries(Path(name))]
    joined = GeneralFacts(
        names=own.names | facts.names,
        words=[*own.words, *entries, *facts.words],
        speakers=own.speakers + facts.speakers,
        only_mentions=own.only_mentions or facts.only_mentions,
        mentions=own.mentions + facts.mentions,
        apart=own.apart + facts.apart,
    )
    return with_knowledge_rules(replace(config, knowledge=joined))


def _entries(path: Path) -> Iterator[str]:
    for number, line in enumerate(Lines(path, advice="save it as UTF-8, as jieba needs too"), 1):
        try:
            if dictionary_entry(line):
                yield line.strip()
        except KnowledgeError as error:
            raise located(path, number, str(error)) from None
