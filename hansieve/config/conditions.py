"""Compiles the `conditions` of a config."""

from math import inf, isfinite

import msgspec

from hansieve.config import schema
from hansieve.config.lexicon import word_lists
from hansieve.config.loader import LoadedConfig
from hansieve.config.parser import KeyPath
from hansieve.config.patterns import compile_search
from hansieve.lexicon.folding import fold
from hansieve.mention.relations import RELATIONS
from hansieve.mention.table import ATTRIBUTES
from hansieve.sieves import conditions
from hansieve.sieves.conditions import MentionCondition, PairCondition
from hansieve.sieves.recency import NthLast
from hansieve.sieves.scores import PAIR_SCORES

_COMPARISONS: dict[str, type[conditions.Comparison]] = {
    "same": conditions.Same,
    "shares": conditions.Shares,
    "agree": conditions.Agree,
    "differ": conditions.Differ,
    "subset": conditions.Subset,
    "inside": conditions.Inside,
    "contains": conditions.Contains,
}
# Each kind of condition is known by its leading key, and may have these others.
FORMS: dict[str, tuple[str, ...]] = {
    "attr": ("in", "in_list", "matches", "above", "below"),
    "score": ("above", "below"),
    **dict.fromkeys(_COMPARISONS, ("with", "over")),
    "relation": (),
    "between": (),
    "within": ("unit",),
    "nth_last": ("of",),
}
MEANINGS = {
    "attr": "A mention's attribute is in a list, matches a regular expression or "
    "lies strictly between bounds; alone, it is true or known.",
    "score": "A learned score of a mention or a pair lies strictly between numbers or thresholds.",
    "same": "The anaphor's attribute equals the antecedent's (or its `with`); false if unknown. "
    "With `over: entity`, their entities share a value.",
    "shares": "Two sets have a member in common.",
    "agree": "Like `shares`, but true if either value is unknown.",
    "differ": "Both values are known, and have nothing in common.",
    "subset": "All of the anaphor's values are among the antecedent's.",
    "inside": "The anaphor's value is a part of the antecedent's string, or all of it; false if unknown.",
    "contains": "Like `inside`, the other way round.",
    "relation": "The two mentions stand in this relation.",
    "between": "The anaphor follows closely, and the text between the two matches a regular expression.",
    "within": "They are at most this many sentences apart. "
    "With `unit: words`, at most this many words lie between them.",
    "nth_last": "Counting back from the anaphor, the antecedent has this place among the mentions "
    "that meet the conditions under `of`; 1 is the nearest.",
}
MENTION_SCORES = [name for name, each in ATTRIBUTES.items() if each.kind == "number" and each.needs]


class ConditionCompiler:
    def __init__(self, loaded: LoadedConfig, thresholds: dict[str, float]) -> None:
        self._origins = loaded.origins
        self._lists = word_lists(loaded)
        self._thresholds = thresholds

    def compile(self, name: str, spec: schema.Condition) -> MentionCondition | PairCondition:
        where: KeyPath = ("conditions", name)
        given = msgspec.to_builtins(spec)
        leading = [key for key in given if key in FORMS]
        if len(leading) != 1:
            raise self._origins.error(where, f"a condition has exactly one of: {', '.join(FORMS)}")
        form = leading[0]
        for key in given.keys() - {form, *FORMS[form]}:
            raise self._origins.error((*where, key), f"`{key}` does not go with `{form}`")
        value, check = given[form], self._origins.check_name
        if form == "within":
            return conditions.WithinWords(value) if spec.unit == "words" else conditions.Within(value)
        if form == "nth_last":
            if value < 1:
                raise self._origins.error((*where, form), "`nth_last` counts from 1, the nearest mention")
            return NthLast(value)  # the rulebook's compiler adds `of`, once it has every condition
        if form == "between":
            return conditions.Between(compile_search(value, (*where, form), self._origins))
        if form == "relation":
            check((*where, form), "relation", value, RELATIONS)
            return conditions.Related(value)
        if form == "score":
            check((*where, form), "score", value, [*PAIR_SCORES, *MENTION_SCORES])
            if len(given) == 1:
                raise self._origins.error(where, "a score needs `above` or `below`")
            if value in PAIR_SCORES:
                return conditions.Scored(value, *self._bounds(spec, where))
        check((*where, form), "attribute", value, ATTRIBUTES)
        if form in _COMPARISONS:
            check((*where, "with"), "attribute", spec.counterpart or value, ATTRIBUTES)
            if form in ("inside", "contains"):
                self._check_strings(where, value, spec.counterpart or value)
            return _COMPARISONS[form](value, spec.counterpart or value, spec.over == "entity")
        if len(given.keys() - {form, "above", "below"}) + bool(given.keys() & {"above", "below"}) > 1:
            raise self._origins.error(where, "a condition makes one test; give the second a name of its own")
        return self._on_mention(value, spec, where)

    def _check_strings(self, where: KeyPath, *attributes: str) -> None:
        for name in attributes:
            if (kind := ATTRIBUTES[name].kind) in ("number", "flag"):
                raise self._origins.error(
                    where, f"`{name}` is a {kind}, not a string; compare it with `same`"
                )

    def _on_mention(self, attribute: str, spec: schema.Condition, where: KeyPath) -> MentionCondition:
        kind = ATTRIBUTES[attribute].kind
        if spec.above is not None or spec.below is not None:
            if kind != "number":
                raise self._origins.error(
                    where, f"`{attribute}` is not a number; test it with `in` or `matches`"
                )
            above, below = self._bounds(spec, where)
            return MentionCondition(
                attribute, lambda value: value is not None and above < value < below, bounds=(above, below)
            )
        if spec.among is None and spec.in_list is None and spec.matches is None:
            return MentionCondition(attribute, bool)
        if kind in ("number", "flag") or (kind == "set" and spec.matches is not None):
            advice = {"number": "use `above` or `below`", "flag": "name it alone", "set": "use `in`"}[kind]
            raise self._origins.error(where, f"`{attribute}` is a {kind}; {advice}")
        if spec.matches is not None:
            search = compile_search(spec.matches, (*where, "matches"), self._origins)
            return MentionCondition(attribute, lambda value: value is not None and search(value))
        values = self._values(attribute, spec, where)
        return MentionCondition(
            attribute, values.intersection if kind == "set" else values.__contains__, values
        )

    def _values(self, attribute: str, spec: schema.Condition, where: KeyPath) -> frozenset[str]:
        if spec.in_list is not None:
            self._origins.check_name((*where, "in_list"), "word list", spec.in_list, self._lists)
            return self._lists[spec.in_list]
        values = [fold(value) for value in spec.among or []]
        if possible := {value.lower(): value for value in ATTRIBUTES[attribute].values}:
            for number, value in enumerate(values):
                self._origins.check_name(
                    (*where, "in", number), attribute, possible.get(value, value), possible.values()
                )
        # Words are folded to lower case, while tags and types are upper case.
        return frozenset([*values, *map(str.upper, values)])

    def _bounds(self, spec: schema.Condition, where: KeyPath) -> tuple[float, float]:
        return self._bound(spec.above, (*where, "above"), -inf), self._bound(
            spec.below, (*where, "below"), inf
        )

    def _bound(self, text: str | None, where: KeyPath, default: float) -> float:
        if text is None:
            return default
        try:
            if isfinite(number := float(text)):
                return number
        except ValueError:
            pass
        self._origins.check_name(where, "threshold", text, self._thresholds)
        return self._thresholds[text]
