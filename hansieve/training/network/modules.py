"""The character network: one reader and three heads, each of which is exported as its own graph."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from hansieve.models.search import IMPOSSIBLE, LONGEST_SPAN
from hansieve.models.vocabulary import LONGEST_NGRAM, Vocabulary

_BYTE_UNIT = 32
_KEYS = 7
_MOST_STRINGS = 1 << 20
DISTANCES = 16


@dataclass(frozen=True)
class Shape:
    width: int
    dilations: Sequence[int]
    labels: dict[str, list[str]]  # for each word-level task
    conventions: list[str]
    encoder_layers: int = 0
    encoder_width: int = 0
    dropout: float = 0.15

    @classmethod
    def usual(
        cls,
        labels: dict[str, list[str]],
        conventions: list[str],
        encoder_layers: int = 0,
        encoder_width: int = 0,
    ) -> "Shape":
        """An encoder has already seen the context, so few layers follow it."""
        width, dilations = (256, (1, 2, 4)) if encoder_layers else (192, (1, 2, 4, 8, 1, 2, 16, 1))
        return cls(width, dilations, labels, conventions, encoder_layers, encoder_width)


class SharedDropout(nn.Module):
    """Drops the same channels in every sixteenth row: drawing a full mask costs as much as the layer."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, rows: Tensor) -> Tensor:
        if not self.training:
            return rows
        masks = functional.dropout(rows.new_ones(16, rows.shape[1]), self.rate)
        return rows * masks.repeat(len(rows) // 16 + 1, 1)[: len(rows)]


class Block(nn.Module):
    """A residual dilated convolution, written as a matrix product so that it quantises to integers."""

    def __init__(self, width: int, dilation: int, dropout: float) -> None:
        super().__init__()
        self.dilation = dilation
        self.norm = nn.LayerNorm(width)
        self.layers = nn.Sequential(
            nn.Linear(3 * width, width), nn.ReLU(), SharedDropout(dropout), nn.Linear(width, width)
        )

    def forward(self, states: Tensor) -> Tensor:
        step = self.dilation
        centre = self.norm(states)
        padded = functional.pad(centre, (0, 0, step, step))
        change: Tensor = self.layers(torch.cat([padded[: -2 * step], centre, padded[2 * step :]], dim=1))
        return states + change


class Reader(nn.Module):
    """Characters to states, and for each the logits that it ends a word, starts a phrase and ends one."""

    def __init__(self, shape: Shape, vocabulary: Vocabulary) -> None:
        super().__init__()
        char_vectors = torch.tensor(vocabulary.char_vectors / _BYTE_UNIT, dtype=torch.float32)
        self.chars = nn.Embedding(len(char_vectors), char_vectors.shape[1], _weight=char_vectors)
        inputs = char_vectors.shape[1] + 4 * vocabulary.word_vectors.shape[1] + 4 * LONGEST_NGRAM + 2
        self.dropout = SharedDropout(shape.dropout)
        self.entry = nn.Linear(inputs, shape.width)
        if shape.encoder_layers:
            self.mix = nn.Parameter(torch.ones(shape.encoder_layers, shape.encoder_width) / 2)
            self.encoder_entry = nn.Linear(shape.encoder_width, shape.width)
        blocks = [Block(shape.width, dilation, shape.dropout) for dilation in shape.dilations]
        self.blocks = nn.Sequential(*blocks, nn.LayerNorm(shape.width))
        self.edges = nn.Linear(shape.width, 3)

    def forward(
        self,
        ids: Tensor,
        words: Tensor,
        repeats: Tensor,
        sentence_edges: Tensor,
        encoded: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        states = self.blocks(self._entered(ids, words, repeats, sentence_edges, encoded))
        return states, self.edges(states)

    def _entered(
        self, ids: Tensor, words: Tensor, repeats: Tensor, sentence_edges: Tensor, encoded: Tensor | None
    ) -> Tensor:
        vectors = self.dropout(torch.cat([self.chars(ids), words.flatten(1).float() / _BYTE_UNIT], dim=1))
        states: Tensor = self.entry(torch.cat([vectors, repeats.flatten(1), 4 * sentence_edges], dim=1))
        if encoded is not None:
            mixed = (encoded * self.mix.to(encoded.dtype)).sum(1)
            states = states + self.encoder_entry(self.dropout(mixed))
        return states


class Tagger(nn.Module):
    """Words to the logits of their tags, names and tree tags, in the order of `Shape.labels`."""

    def __init__(self, shape: Shape, width: int = 160) -> None:
        super().__init__()
        blocks = [Block(width, dilation, shape.dropout) for dilation in (1, 2, 4)]
        outputs = nn.Linear(width, sum(map(len, shape.labels.values())))
        self.layers = nn.Sequential(nn.Linear(2 * shape.width, width), *blocks, nn.LayerNorm(width), outputs)

    def forward(self, states: Tensor, spans: Tensor) -> Tensor:
        logits: Tensor = self.layers(_ends(states, spans))
        return logits


class Finder(nn.Module):
    """Spans to the logits that they are mentions, under an annotation convention, and noun phrases."""

    def __init__(self, shape: Shape, width: int = 128) -> None:
        super().__init__()
        self.first, self.last = nn.Linear(shape.width, width), nn.Linear(shape.width, width)
        self.inside = nn.Linear(shape.width, width, bias=False)
        self.lengths = embedding(4 * LONGEST_SPAN, width)
        self.conventions = embedding(len(shape.conventions), width)
        self.layers = nn.Sequential(nn.ReLU(), nn.Linear(width, 64), nn.ReLU(), nn.Linear(64, 2))

    def forward(self, states: Tensor, repeats: Tensor, spans: Tensor, convention: Tensor) -> Tensor:
        starts, ends = spans[:, 0], spans[:, 1]
        lengths = (ends - starts - 1).clamp(max=LONGEST_SPAN - 1)
        recurrence = (repeats[:, 0] + 2 * repeats[:, 1]).long().flatten()
        recurs = recurrence[starts * LONGEST_NGRAM + lengths.clamp(max=LONGEST_NGRAM - 1)]
        # Running sums let a span see what it holds, such as a verb or a comma, at no cost for its length.
        totals = functional.pad(self.inside(states).float().cumsum(0), (0, 0, 1, 0)) / 8
        first = self.first(states) + self.conventions(convention) - totals[:-1]
        last = self.last(states) + totals[1:]
        hidden = rows_of(first, starts) + rows_of(last, ends - 1) + self.lengths(4 * lengths + recurs)
        logits: Tensor = self.layers(hidden)
        return logits


class Linker(nn.Module):
    """Mentions to their likeliest antecedents, with a rough and a final logit; "no antecedent" is 0."""

    antecedents = 24  # that are scored for each mention
    nearest = 0  # of which this many are simply the mentions just before it
    own_words = 0.0  # is added to the rough logit of a string that the same speaker has said before

    def __init__(self, shape: Shape, width: int = 256, pair_width: int = 128) -> None:
        super().__init__()
        self.attention = nn.Linear(shape.width, 1)
        self.lengths = embedding(LONGEST_SPAN, width)
        self.conventions = embedding(len(shape.conventions), width)
        self.entry = nn.Linear(3 * shape.width, width)
        self.dropout = SharedDropout(1.5 * shape.dropout)
        self.mention = nn.Sequential(nn.ReLU(), self.dropout, nn.Linear(width, 6 * pair_width))
        self.gates = nn.Linear(width, 5)
        self.distances, self.sentence_gaps = (embedding(DISTANCES, pair_width) for _ in range(2))
        self.speakers = embedding(3, pair_width)
        self.pair = nn.Linear(pair_width + _KEYS + 6, pair_width)
        self.layers = nn.Sequential(
            nn.ReLU(), nn.Linear(pair_width, pair_width), nn.ReLU(), nn.Linear(pair_width, 1)
        )

    def forward(
        self,
        states: Tensor,
        spans: Tensor,
        logits: Tensor,
        keys: Tensor,
        bags: Tensor,
        sentences: Tensor,
        speakers: Tensor,
        convention: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        hidden = self._describe(states, spans) + self.conventions(convention)
        chosen, rough, best, pair = self._pairs(hidden, spans, logits, keys, bags, sentences, speakers)
        return chosen, rough, best + self.layers(pair)[:, :, 0].float()

    def _pairs(
        self,
        hidden: Tensor,
        spans: Tensor,
        logits: Tensor,
        keys: Tensor,
        bags: Tensor,
        sentences: Tensor,
        speakers: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Each mention's shortlist, the rough logits of all pairs and of those, and a vector for each."""
        query, key, left, right, as_anaphor, as_antecedent = self.mention(hidden).chunk(6, dim=1)
        prior = functional.logsigmoid(logits.float())
        index = torch.arange(spans.shape[0])
        # Tables of all pairs take much of the time, so as much as can be is worked out for single mentions.
        distance = index.float()[:, None] - index.float()
        shared, sizes = (bags @ bags.T).float(), bags.sum(1)
        same_string = (keys[:, :1] == keys[:, 0]).float()

        # Each anaphor weighs the cheap clues for itself: a pronoun minds distance, a name its characters.
        gates = self.gates(hidden.relu()).float()
        rough = (query / 8 @ key.T).float() + prior + (prior[:, None] + gates[:, :1])
        rough = rough + (gates[:, 1:2] - 0.5) * distance.clamp(min=1).log() + (gates[:, 4:] + 1) * same_string
        rough = rough + shared * ((gates[:, 2:3] + 2) / sizes[:, None] + (gates[:, 3:4] + 2) * (1 / sizes))
        rough = rough.masked_fill(distance <= 0, IMPOSSIBLE)
        favoured = rough.detach() + 100 * (distance <= self.nearest) if self.nearest else rough.detach()
        if self.own_words:  # the rough logits know nothing of speakers
            said = torch.where(speakers > 0, keys[:, 0] + _MOST_STRINGS * speakers, -index)
            favoured = favoured + self.own_words * (said[:, None] == said)
        chosen = favoured.topk(index[: self.antecedents].shape[0], dim=1).indices
        best, shared = rough.gather(1, chosen), shared.gather(1, chosen)

        same_keys = keys[:, None] == rows_of(keys, chosen)
        # How many likely mentions of the antecedent's string lie in between tells the nearest from the rest.
        rivals = (same_string * prior.exp().detach()[:, None]).cumsum(0)
        between = rivals.gather(1, chosen) - rivals.gather(1, index[:, None]).flatten()[chosen]
        clues = [
            shared / sizes[:, None],
            shared / sizes[chosen],
            (spans[chosen, 1] > spans[:, :1]).float(),
            between.clamp(min=0).log1p(),
            prior[chosen] / 2,
            prior[:, None].expand_as(best) / 2,
        ]
        product = left[:, None] * rows_of(right, chosen)
        facts = 2 * torch.cat([same_keys.float(), torch.stack(clues, dim=2)], dim=2)
        known = (speakers[:, None] > 0) & (speakers[chosen] > 0)
        pair = self.pair(torch.cat([product, facts.to(product.dtype)], dim=2))
        pair = pair + as_anaphor[:, None] + rows_of(as_antecedent, chosen)
        pair = pair + looked_up(self.distances, bucket(index[:, None] - chosen), pair)
        pair = pair + looked_up(self.sentence_gaps, bucket(sentences[:, None] - sentences[chosen]), pair)
        pair = pair + looked_up(
            self.speakers, known.long() * (1 + (speakers[:, None] == speakers[chosen]).long()), pair
        )
        return chosen, rough, best, pair

    def _describe(self, states: Tensor, spans: Tensor) -> Tensor:
        """Both ends of each span, and a weighted mean of it that can find the head."""
        starts, ends = spans[:, 0], spans[:, 1]
        weights = self.attention(states).float().sigmoid() + 0.01
        totals = functional.pad(torch.cat([weights, weights * states], dim=1).cumsum(0), (0, 0, 1, 0))
        inside = rows_of(totals, ends) - rows_of(totals, starts)
        whole = torch.cat([_ends(states, spans), inside[:, 1:] / inside[:, :1]], dim=1)
        lengths = self.lengths((ends - starts - 1).clamp(max=LONGEST_SPAN - 1))
        described: Tensor = self.entry(self.dropout(whole)) + lengths
        return described


class CharacterModule(nn.Module):
    def __init__(self, shape: Shape, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.shape = shape
        self.reader = Reader(shape, vocabulary)
        self.tagger = Tagger(shape)
        self.finder = Finder(shape)
        self.linker = Linker(shape)


def embedding(count: int, width: int) -> nn.Embedding:
    return nn.Embedding(count, width, _weight=0.1 * torch.randn(count, width))


def looked_up(table: nn.Embedding, indices: Tensor, like: Tensor) -> Tensor:
    """In training a product, which is faster in half precision and sums its gradient more exactly."""
    if not table.training:
        return rows_of(table.weight, indices)
    return rows_of(torch.eye(table.num_embeddings, dtype=like.dtype), indices) @ table.weight.to(like.dtype)


def rows_of(table: Tensor, indices: Tensor) -> Tensor:
    """`table[indices]`, with a much faster gradient."""
    return functional.embedding(indices, table)


def _ends(states: Tensor, spans: Tensor) -> Tensor:
    return torch.cat([rows_of(states, spans[:, 0]), rows_of(states, spans[:, 1] - 1)], dim=1)


def bucket(distances: Tensor) -> Tensor:
    """Exact when small, then logarithmic."""
    return (2.9 * (distances.clamp(min=0) + 1).float().log()).long().clamp(max=DISTANCES - 1)
