"""How likely it is that a mention stands for the name which its entity was given."""

from collections import defaultdict

from hansieve.document import EVERYDAY
from hansieve.results.trees import Tie, Tree
from hansieve.sieves.scores.everyday import choices_of
from hansieve.sieves.state import State


def name_chances(state: State, ties: dict[int, Tie], rows: list[int], bearers: list[int]) -> dict[int, float]:
    """For each row of one entity. Doubt adds up along the links that lead back to a bearer of the name.

    The network often has several antecedents for a pronoun, and all that lead to the name count.
    """
    mentions = state.mentions
    is_everyday = mentions.genre == EVERYDAY
    choices, names = choices_of(state) if is_everyday else {}, mentions["name"]
    is_given = mentions.known and any(mentions["known_entity"][row] for row in bearers)
    sureness = 1.0
    if is_everyday and names[bearers[0]] and not is_given:
        sureness = max(mentions["network_name"][row] for row in bearers) or 1
    chances = defaultdict(float, dict.fromkeys(bearers, sureness))
    by_name: dict[str, float] = {}
    for row in sorted(rows, key=mentions["turn"].__getitem__):
        tie = ties.get(row)
        if row in chances or names[row] in by_name:
            chance = chances.get(row) or by_name[names[row]]
        elif tie and row in choices and tie.edge.score is not None and not names[row]:
            chance = sum(share * chances.get(antecedent, 0) for antecedent, share in choices[row])
        else:
            chance = tie.confidence * chances.get(tie.antecedent, 0) if tie else 0
        if names[row] and not chance:  # an earlier name, to which the chosen one was linked
            chance = sureness * min((ties[each].confidence for each in bearers if each in ties), default=0)
        chances[row] = chance
        if names[row]:
            by_name[names[row]] = chance
    return chances


def mean_confidence(tree: Tree, chances: dict[int, float]) -> float:
    """The share of an entity's mentions that should belong to it. Unlike a product, it holds at any size."""
    shares = [tie.confidence * (chances[row] or 1) for row, tie in tree.items() if tie]
    return sum(shares) / len(shares) if shares else 1
