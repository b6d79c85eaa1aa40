"""From the engine's links to what users get: named entities, dropped subjects and speakers."""

from collections.abc import Iterator

from hansieve.document import EVERYDAY, Dropped, Entity, Mention, Result, Span
from hansieve.mention.table import Mentions
from hansieve.models.calibration import ENTITY, Calibration, name_curve
from hansieve.results.names import Naming, gender_of, naming_of
from hansieve.results.quotes import quotes_of
from hansieve.results.sureness import mean_confidence, name_chances
from hansieve.results.trees import Forest, Tie, Tree, joint_confidence
from hansieve.sieves.linkage import Linkage

_NO_LINK = None, None, None


def result_of(state: Linkage, calibration: Calibration, min_confidence: float, singletons: bool) -> Result:
    mentions, forest = state.mentions, Forest(state, calibration, min_confidence)
    spans, kinds, is_everyday = mentions.text_spans, mentions["kind"], mentions.genre == EVERYDAY
    entities, entity_of, dropped = [], dict[int, Entity](), []
    attributions: dict[int, tuple[Tie, Span]] = {}
    for tree, unwritten in forest.trees():
        rows = sorted(tree)
        naming = naming_of(mentions, rows)
        chances = sureness = dict.fromkeys(rows, 0.0)
        if naming.type or is_everyday:  # only then is there a name that might be written
            chances = sureness = name_chances(state, forest.own_ties, [*rows, *unwritten], naming.bearers)
        if is_everyday:
            curves = {row: name_curve(kinds[row], bool(naming.type)) for row in chances}
            sureness = {row: calibration(curves[row], chance) for row, chance in chances.items()}
        whole = mean_confidence(tree, chances) if is_everyday else joint_confidence(tree)
        entity = _entity(mentions, tree, naming, sureness, calibration(ENTITY, whole))
        entities += [entity] * (singletons or len(tree) > 1)
        entity_of |= dict.fromkeys([*rows, *unwritten], entity)
        for row, tie in unwritten.items():
            if kinds[row] == "quotation":
                attributions[row] = tie, spans[tie.antecedent]
            elif kinds[row] == "dropped" and row in forest.own_ties:  # it refers back, not only ahead
                facts = (
                    spans[row][0],
                    entity.name,
                    spans[tie.antecedent],
                    *tie.described,
                    round(sureness[row], 3),
                )
                dropped.append(Dropped(*facts, mentions["quoted"][row], entity))
    if singletons:
        entities += _unlinked(mentions, set(entity_of))
        entities.sort(key=lambda entity: (entity.mentions[0].start, -entity.mentions[0].end))
    quotes = quotes_of(mentions, attributions, entity_of) if is_everyday else ()
    dropped.sort(key=lambda each: each.at)
    layout = mentions.layout
    return Result(mentions.document, tuple(entities), tuple(dropped), tuple(quotes), layout)


def _entity(
    mentions: Mentions, tree: Tree, naming: Naming, sureness: dict[int, float], confidence: float
) -> Entity:
    text, spans, rows = mentions.document.text, mentions.text_spans, sorted(tree)
    kinds, quoted, written = mentions["kind"], mentions["quoted"], []
    for row in rows:
        (start, end), tie = spans[row], tree[row]
        antecedent, (sieve, rule, sure) = (spans[tie.antecedent], tie.described) if tie else (None, _NO_LINK)
        facts = start, end, text[start:end], kinds[row], quoted[row]
        written.append(Mention(*facts, antecedent, sieve, rule, sure, round(sureness[row], 3)))
    gender = gender_of(mentions, rows, naming.type)
    return Entity(naming.name, naming.type, tuple(written), round(confidence, 3), naming.aliases, gender)


def _unlinked(mentions: Mentions, linked: set[int]) -> Iterator[Entity]:
    """The longest name or noun phrase at each place where no entity has a mention."""
    taken = {mentions.spans[row][1] for row in linked if mentions.spans[row][0] < mentions.spans[row][1]}
    proper = mentions.lexicon.tags["proper_noun"]
    for row, kind in enumerate(mentions["kind"]):
        end = mentions.spans[row][1]
        if end not in taken and kind in ("name", "nominal") and mentions["whole_phrase"][row]:
            taken.add(end)
            naming, head = naming_of(mentions, [row]), mentions["head_position"][row]
            # The network learned names only from entities that recur, so here the tagger must agree.
            is_tagged = head in mentions.names.ending_at or mentions["head_tag"][row] in proper
            if not (is_tagged or (mentions.known and mentions["known"][row])):
                naming = naming._replace(type="")
            yield _entity(mentions, {row: None}, naming, {row: 1.0}, 1.0)
