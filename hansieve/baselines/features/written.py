"""The sieves' own knowledge as features: their conditions one by one, or their rules whole."""

import numpy as np

from hansieve.baselines.cases import Case
from hansieve.baselines.features.flags import Flags, of_both
from hansieve.config import schema
from hansieve.config.compiling import settings_for
from hansieve.config.conditions import ConditionCompiler
from hansieve.sieves.conditions import MentionCondition


def _rules(case: Case) -> dict[str, schema.Rule]:
    """Those of every genre, switched on or not."""
    config = case.loaded.config
    return {
        f"{sieve}.{name}": rule
        for sieve in config.pipeline
        for name, rule in config.sieves[sieve].rules.items()
    }


def conditions(case: Case) -> Flags:
    """Each distinct condition of the rules. One on entities sees each mention as an entity of its own."""
    config, genre, state = case.loaded.config, case.mentions.genre, case.new_state()
    written = _rules(case).values()
    terms = [term for rule in written for term in (*rule.anaphor, *rule.antecedent, *rule.pair)]
    compiler = ConditionCompiler(case.loaded, settings_for(config, genre).thresholds)
    of_mentions: Flags = {}
    of_pairs: Flags = {
        f"genre={name}": np.full(len(case), name.lower() == genre)
        for rule in written
        for name in rule.genres or ()
    }
    for name in sorted({term.removeprefix("not ").strip() for term in terms}):
        condition = compiler.compile(name, config.conditions[name])
        if isinstance(condition, MentionCondition):
            of_mentions[name] = np.zeros(case.size, bool)
            of_mentions[name][condition.filter(case.mentions, range(case.size), False)] = True
        else:
            of_pairs[name] = case.tested(condition.test(state))
    return of_both(case, of_mentions) | of_pairs


def rules(case: Case) -> Flags:
    """Chen & Ng's rule features: whether the sieves linked this very pair by this rule."""
    return {f"linked by {name}": case.among(case.used.get(name)) for name in _rules(case)}


def rule_tests(case: Case) -> Flags:
    """Whether the pair meets all the conditions of this rule, whatever the sieves then did."""
    return {f"meets {name}": case.among(case.accepted.get(name)) for name in _rules(case)}
