"""The everyday network: the character network with a memory, more heads, and a judge of whole entities."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from hansieve.models.everyday.page import LAYOUT_FEATURES
from hansieve.models.everyday.shortlist import GENDERS, NAME_REACH, TYPES
from hansieve.models.search import IMPOSSIBLE
from hansieve.models.vocabulary import Vocabulary
from hansieve.training.network.modules import (
    DISTANCES,
    Block,
    Finder,
    Linker,
    Reader,
    Shape,
    SharedDropout,
    Tagger,
    bucket,
    embedding,
    looked_up,
    rows_of,
)

CHUNK = 256  # training cuts a batch into rows of this many characters, which a recurrent layer takes at once
_DOUBLINGS = 11  # of a path's length, which then outreaches a passage's mentions
_MENTION_WIDTH, _PAIR_WIDTH, _JUDGE_WIDTH, _POINTER_WIDTH = 256, 128, 64, 16


def _silent(inputs: int, outputs: int) -> nn.Linear:
    """A layer that starts at zero, so that adding it to a trained network spoils nothing."""
    layer = nn.Linear(inputs, outputs)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


class Memory(nn.Module):
    """A residual LSTM in both directions, which carries a subject further than convolutions reach."""

    def __init__(self, width: int, hidden: int, dropout: float, chunk: int = -1) -> None:
        super().__init__()
        self.chunk = chunk
        self.norm = nn.LayerNorm(width)
        self.recurrent = nn.LSTM(width, hidden, bidirectional=True)
        self.dropout = SharedDropout(dropout)
        self.exit = _silent(2 * hidden, width)

    def forward(self, states: Tensor) -> Tensor:
        normed = self.norm(states)
        if self.training and self.chunk > 0 and len(states) % self.chunk == 0:
            read = self.recurrent(normed.view(-1, self.chunk, states.shape[1]).transpose(0, 1))[0]
            read = read.transpose(0, 1).flatten(0, 1)
        else:
            read = self.recurrent(normed[:, None])[0][:, 0]
        change: Tensor = self.exit(self.dropout(read))
        return states + change


class PageReader(Reader):
    """Also reads the layout, and also gives the logits of a gap before each character and of speech."""

    def __init__(self, shape: Shape, vocabulary: Vocabulary) -> None:
        super().__init__(shape, vocabulary)
        self.layout = _silent(LAYOUT_FEATURES, shape.width)
        self.memory = nn.Sequential(
            Memory(shape.width, 128, shape.dropout, CHUNK),
            Block(shape.width, 1, shape.dropout),
            nn.LayerNorm(shape.width),
        )
        self.unwritten = nn.Linear(shape.width, 2)
        nn.init.constant_(self.unwritten.bias, -4)

    def forward(  # type: ignore[override]
        self,
        ids: Tensor,
        words: Tensor,
        repeats: Tensor,
        sentence_edges: Tensor,
        layout: Tensor,
        encoded: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        entered = self._entered(ids, words, repeats, sentence_edges, encoded) + self.layout(4 * layout)
        states = self.memory(self.blocks(entered))
        return states, torch.cat([self.edges(states), self.unwritten(states)], dim=1)


class PageLinker(Linker):
    """Links phrases, gaps and quotations alike, and says of each its name, type and gender."""

    antecedents = 28
    nearest = 10

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape, _MENTION_WIDTH, _PAIR_WIDTH)
        self.kinds = embedding(3 * 3, _MENTION_WIDTH)
        self.twins = _silent(_MENTION_WIDTH, _MENTION_WIDTH)
        self.memory = Memory(_MENTION_WIDTH, 96, shape.dropout)
        self.gaps = embedding(4 * 2 * DISTANCES, _PAIR_WIDTH)
        self.voices = embedding(3 * 3 * 8, _PAIR_WIDTH)
        self.together = nn.Linear(_PAIR_WIDTH, 1)
        self.traits = nn.Linear(_MENTION_WIDTH, 1 + len(TYPES) + len(GENDERS))
        self.name_queries = nn.Linear(_MENTION_WIDTH, 2 * _POINTER_WIDTH)
        self.name_keys = nn.Linear(shape.width, 2 * _POINTER_WIDTH)

    def forward(  # type: ignore[override]
        self,
        states: Tensor,
        spans: Tensor,
        kinds: Tensor,
        logits: Tensor,
        keys: Tensor,
        bags: Tensor,
        sentences: Tensor,
        speakers: Tensor,
        places: Tensor,
        convention: Tensor,
    ) -> tuple[Tensor, ...]:
        depths = places[:, 4]
        hidden = self._describe(states, spans) + self.conventions(convention) + self.kinds(3 * kinds + depths)
        # Each occurrence of a string learns from the others what it is.
        same = (keys[:, :1] == keys[:, 0]).float()
        hidden = self.memory(hidden + self.twins(same / same.sum(1, keepdim=True) @ hidden.relu()))
        chosen, rough, best, pair = self._pairs(hidden, spans, logits, keys, bags, sentences, speakers)

        gaps = places[:, None, :4] - rows_of(places[:, :4], chosen)
        cells = bucket(gaps.abs()) + DISTANCES * (gaps < 0) + 2 * DISTANCES * torch.arange(4)
        voices = 24 * depths[:, None] + 8 * depths[chosen] + gaps[:, :, 2].clamp(-1, 6) + 1
        pair = pair + looked_up(self.voices, voices, pair)
        for column in (0, 1, 3):
            pair = pair + looked_up(self.gaps, cells[:, :, column], pair)
        pair = self.layers[:-1](pair)
        links = best + self.layers[-1](pair)[:, :, 0].float()
        mentions = hidden.relu()
        # The links only have to rank; this says of each pair by itself whether it corefers.
        together = self.together(pair)[:, :, 0].float() + links.detach().clamp(-20, 20) / 4
        traits, names = self.traits(mentions), self._names(states, spans, mentions)
        return chosen, links, together, pair, mentions, traits, names, rough

    def _names(self, states: Tensor, spans: Tensor, mentions: Tensor) -> Tensor:
        """The logits that each mention's name starts, and that it ends, at each of its characters."""
        places = spans[:, :1] + torch.arange(NAME_REACH)
        keys = rows_of(self.name_keys(states), torch.minimum(places, spans[:, 1:] - 1))
        products: Tensor = (keys * self.name_queries(mentions)[:, None]).unflatten(2, (2, _POINTER_WIDTH))
        return products.sum(3).float().masked_fill((places >= spans[:, 1:])[:, :, None], IMPOSSIBLE)


class Judge(nn.Module):
    """Corrects the links, given the entities that they suggest.

    A pair alone cannot show that the antecedent's entity is already "she", has another name, or is the
    subject of this very clause. So each pair is read beside all the pairs that reach the same entity.
    """

    def __init__(self, dropout: float, width: int = _JUDGE_WIDTH) -> None:
        super().__init__()
        self.mention = nn.Sequential(SharedDropout(dropout), nn.Linear(_MENTION_WIDTH, 3 * width))
        self.pair = nn.Linear(_PAIR_WIDTH, width)
        self.joint = nn.Linear(3 * width + 6, 2 * width)
        self.rivals = nn.Linear(width, 2 * width)
        self.layers = nn.Sequential(nn.ReLU(), nn.Linear(2 * width, width), nn.ReLU(), nn.Linear(width, 1))

    def forward(self, chosen: Tensor, links: Tensor, pair: Tensor, mentions: Tensor) -> Tensor:
        index = torch.arange(chosen.shape[0])
        entities = _likeliest_entities(index, chosen, links.detach())
        earlier = ((entities[:, None] == entities) & (index[:, None] >= index)).float()
        sizes = earlier.sum(1)
        query, as_member, as_anaphor = self.mention(mentions).chunk(3, dim=1)
        profiles = rows_of(earlier / sizes[:, None] @ as_member, chosen)
        own = self.pair(pair) + as_anaphor[:, None] + query[:, None] * profiles

        is_real = (links > IMPOSSIBLE / 2).float()
        theirs = entities[chosen]
        fellows = (theirs[:, :, None] == theirs[:, None]).float() * is_real[:, None]
        # A soft maximum over an entity's pairs, as one matrix product.
        raised = own.clamp(-10, 10).exp() * is_real[:, :, None].to(own.dtype)
        pooled, overall = (fellows @ raised + 1e-3).log(), (raised.sum(1) + 1e-3).log()
        chances = functional.pad(links.detach(), (1, 0)).softmax(1)[:, 1:]
        is_later = (chosen[:, None] > chosen[:, :, None]).float()
        superseded = (fellows * is_later).sum(2)
        facts = [
            chances,
            (fellows * chances[:, None]).sum(2),
            sizes[chosen].clamp(max=30).log() / 2,
            fellows.sum(2).log1p() / 2,
            superseded.clamp(max=1),
            # How many entities have been mentioned since.
            (is_later * ((superseded == 0) * is_real)[:, None]).sum(2).log1p() / 2,
        ]
        joint = torch.cat([own, pooled / 2, profiles, 2 * torch.stack(facts, dim=2).to(own.dtype)], dim=2)
        change: Tensor = self.layers(self.joint(joint) + self.rivals(overall / 2)[:, None])
        return links + change[:, :, 0].float()


def _likeliest_entities(index: Tensor, chosen: Tensor, logits: Tensor) -> Tensor:
    """For each mention its entity's first, if each took its best antecedent where all of them beat none."""
    is_linked = logits.clamp(-30, 30).exp().sum(1) > 1
    firsts = torch.where(is_linked, chosen.gather(1, logits.argmax(1, keepdim=True)).flatten(), index)
    for _ in range(_DOUBLINGS):
        firsts = firsts[firsts]
    return firsts


class EverydayModule(nn.Module):
    def __init__(self, shape: Shape, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.shape = shape
        self.reader = PageReader(shape, vocabulary)
        self.tagger = Tagger(shape)
        self.finder = Finder(shape)
        self.linker = PageLinker(shape)
        self.judge = Judge(shape.dropout)
