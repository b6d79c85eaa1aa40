"""How likely it is that a mention stands for the name which its entity was given."""

from hansieve.document import EVERYDAY
from hansieve.mention.table import Mentions
from hansieve.results.trees import Tie, Tree
from hansieve.sieves.scores.everyday import choices_of
from hansieve.sieves.state import State


def name_chances(
    state: State, ties: dict[int, list[Tie]], rows: list[int], bearers: list[int]
) -> dict[int, float]:
    """For each row of one entity. Doubt adds up along the links between it and a bearer of the name.

    The network often has several antecedents for a pronoun, and all that lead to the name count.
    """
    mentions = state.mentions
    choices, names = choices_of(state) if mentions.genre == EVERYDAY else None, mentions["name"]
    chances = _back_from(dict.fromkeys(bearers, _is_a_name(mentions, bearers)), ties)
    texts = mentions["text"]
    by_name = {names[row]: chance for row, chance in chances.items() if names[row]}
    for row in sorted(rows, key=mentions["turn"].__getitem__):
        if names[row] in by_name:
            chances[row] = by_name[names[row]]
        elif row not in chances:
            chances[row] = max((_through(tie, row, chances, texts) for tie in ties.get(row, ())), default=0)
            if choices and row in choices and row in ties and not names[row]:
                pooled = sum(share * chances.get(antecedent, 0) for antecedent, share in choices[row])
                chances[row] = max(pooled, chances[row] * (ties[row][0].edge.score is None))
            if names[row] and chances[row]:
                by_name[names[row]] = chances[row]
    return chances


def _is_a_name(mentions: Mentions, bearers: list[int]) -> float:
    """The chance that the name is a whole one, and no more than that."""
    is_given = mentions.known and any(mentions["known_entity"][row] for row in bearers)
    if mentions.genre != EVERYDAY or is_given or not mentions["name"][bearers[0]]:
        return 1
    return max(mentions["whole_name"][row] for row in bearers) or 1


def _through(tie: Tie, row: int, chances: dict[int, float], texts: list[str]) -> float:
    """A rule that joins equal words is right or wrong for all at once, so its doubt does not add up."""
    is_repeat = tie.edge.score is None and texts[row] == texts[tie.antecedent]
    return chances.get(tie.antecedent, 0) * (1 if is_repeat else tie.confidence)


def _back_from(chances: dict[int, float], ties: dict[int, list[Tie]]) -> dict[int, float]:
    """Also the mentions that these were linked to, as a name is to the label before it."""
    pending = list(chances)
    for row in pending:
        for tie in ties.get(row, ()):
            if tie.antecedent not in chances:
                chances[tie.antecedent] = chances[row] * tie.confidence
                pending.append(tie.antecedent)
    return chances


def mean_confidence(tree: Tree, chances: dict[int, float]) -> float:
    """The share of an entity's mentions that should belong to it. Unlike a product, it holds at any size."""
    shares = [tie.confidence * (chances[row] or 1) for row, tie in tree.items() if tie]
    return sum(shares) / len(shares) if shares else 1
