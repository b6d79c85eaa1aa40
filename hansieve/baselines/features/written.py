"""The sieves' own knowledge as features: their conditions one by one, or their rules whole."""

import numpy as np

from hansieve.baselines.cases import Case
from hansieve.baselines.features.flags import Flags, of_both
from hansieve.config import schema
from hansieve.config.compiler import settings_for
from hansieve.config.conditions import ConditionCompiler
from hansieve.errors import HansieveError
from hansieve.sieves.conditions import MentionCondition


def _rules(case: Case) -> dict[str, schema.Rule]:
    """Those of every genre, switched on or not."""
    config = case.loaded.config
    found = {
        f"{sieve}.{name}": rule
        for sieve in config.pipeline
        for name, rule in config.sieves[sieve].rules.items()
    }
    if not found:
        raise HansieveError("the config of the `mentions` has no rules to make features of; use [basic]")
    return found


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
        spec = config.conditions.get(name)
        condition = case.loaded.python_conditions[name] if spec is None else compiler.compile(name, spec)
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
