"""The shape of a config file, once its `extends` have been merged in."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from hansieve.knowledge.facts import GeneralFacts

FORMAT = 1
Probability = Annotated[float, Meta(ge=0, le=1)]
Annotator = Literal["embedded", "stanza"]
Switch = Literal["on", "off"]


class Section(Struct, forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    """A mapping that refuses keys it does not know."""


class Condition(Section):
    """One test of a mention (`attr`, or `score` of a mention) or of a pair (the other leading keys)."""

    attr: str | None = None
    score: str | None = None
    same: str | None = None
    shares: str | None = None
    agree: str | None = None
    differ: str | None = None
    subset: str | None = None
    inside: str | None = None
    contains: str | None = None
    relation: str | None = None
    between: str | None = None
    within: Annotated[int, Meta(ge=0)] | None = None
    nth_last: int | None = None
    among: list[str] | None = field(default=None, name="in")
    in_list: str | None = None
    matches: str | None = None
    above: str | None = None
    below: str | None = None
    counterpart: str | None = field(default=None, name="with")
    over: Literal["mention", "entity"] | None = None
    unit: Literal["sentences", "words"] | None = None
    of: list[str] | None = None


class Filter(Section):
    """A candidate that meets all of these conditions is pruned."""

    mention: list[str] = []
    genres: list[str] | None = None


class Veto(Section):
    """Two entities stay apart if any of their mentions, either way round, meet all of these conditions."""

    anaphor: list[str] = []
    antecedent: list[str] = []
    pair: list[str] = []
    sees: Literal["phrases", "all"] = "phrases"
    genres: list[str] | None = None


class RuleExample(Section):
    """Segmented text in which `[…]1` marks a mention of entity 1."""

    links: str | None = None
    skips: str | None = None


class Rule(Veto):
    """An anaphor is linked to an antecedent if they meet all of these conditions."""

    exempt: list[str] = []
    written: bool = True
    confidence: Probability | None = None
    examples: list[RuleExample] = []


class Best(Section):
    best: str = ""


class Sieve(Section):
    rules: dict[str, Rule] = {}
    mentions: Literal["first_in_entity", "all"] = "first_in_entity"
    order: Literal["left_to_right_by_sentence", "clause_by_clause", "nearest"] | Best = (
        "left_to_right_by_sentence"
    )
    require: list[str] = []
    genres: list[str] | None = None
    before: str | None = None
    after: str | None = None


class Addition(Section):
    """Items for a list that keeps those it has."""

    add: list[str] = []


class Settings(Section):
    """What `tune` searches."""

    thresholds: dict[str, Probability] = {}
    switches: dict[str, Switch] = {}


class Config(Settings):
    format: int = FORMAT
    extends: str | None = None
    model: str | None = None
    encoder: str | None = None
    annotator: Annotator = "embedded"
    knowledge: GeneralFacts | None = None
    guess_genre: bool = False
    lists: dict[str, list[str] | Addition] = {}
    tags: dict[str, list[str] | Addition] = {}
    patterns: dict[str, str] = {}
    conditions: dict[str, Condition] = {}
    extract: list[str] = []
    prune: dict[str, Filter] = {}
    keep: list[str] = []
    vetoes: dict[str, Veto] = {}
    sieves: dict[str, Sieve] = {}
    pipeline: list[str] = []
    evidence: list[str] = []
    genres: dict[str, Settings] = {}

    def named_conditions(self) -> set[str]:
        """Those that any part of it uses."""
        rules = [rule for sieve in self.sieves.values() for rule in sieve.rules.values()]
        lists = [
            self.keep,
            *(each.of or [] for each in self.conditions.values()),
            *(each.mention for each in self.prune.values()),
            *(sieve.require for sieve in self.sieves.values()),
            *(each.anaphor + each.antecedent + each.pair for each in (*self.vetoes.values(), *rules)),
        ]
        return {term.removeprefix("not ").strip() for terms in lists for term in terms}
