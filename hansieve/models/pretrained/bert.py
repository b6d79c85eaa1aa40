"""BERT's embeddings and layers (Devlin et al. 2019) as an ONNX graph."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hansieve.errors import unknown
from hansieve.models.pretrained import integer
from hansieve.models.pretrained.builder import RUNTIME, Builder
from hansieve.models.pretrained.checkpoint import Checkpoint

_ACTIVATIONS = {"gelu": ("Gelu", RUNTIME), "gelu_new": ("FastGelu", RUNTIME), "relu": ("Relu", "")}


@dataclass(frozen=True)
class Bert:
    node: Builder
    checkpoint: Checkpoint
    in_integers: bool

    def vectors(self, ids: str, layers: Sequence[int]) -> str:
        """Shaped (texts, tokens, layers, width). Layer 0 is the embeddings."""
        if (depth := self.checkpoint.settings.num_hidden_layers) < max(layers):
            raise ValueError(f"it has {depth} layers, and {max(layers)} are needed")
        states = [self._embedded(ids)]
        for layer in range(max(layers)):
            states.append(self._layer(states[-1], f"encoder.layer.{layer}"))
        wanted = [self.node("Unsqueeze", states[layer], np.array([2])) for layer in layers]
        return self.node("Concat", *wanted, axis=2)

    def _embedded(self, ids: str) -> str:
        node = self.node
        words, positions, segments = (
            self.checkpoint.weights(f"embeddings.{kind}_embeddings.weight")
            for kind in ("word", "position", "token_type")
        )
        places = node("Slice", positions + segments[0], np.array([0]), node("Shape", ids, start=1))
        return self._normalised(node("Gather", words, ids), places, "embeddings")

    def _layer(self, states: str, name: str) -> str:
        settings = self.checkpoint.settings
        if settings.hidden_act not in _ACTIVATIONS:
            raise ValueError(unknown("hidden_act", settings.hidden_act, _ACTIVATIONS))
        views = self._linear(states, *(f"{name}.attention.self.{each}" for each in ("query", "key", "value")))
        attended = self.node(
            "MultiHeadAttention", *views, num_heads=settings.num_attention_heads, domain=RUNTIME
        )
        states = self._added(states, attended, f"{name}.attention.output")
        (wide,) = self._linear(states, f"{name}.intermediate.dense")
        activation, domain = _ACTIVATIONS[settings.hidden_act]
        return self._added(states, self.node(activation, wide, domain=domain), f"{name}.output")

    def _added(self, states: str, found: str, name: str) -> str:
        (change,) = self._linear(found, f"{name}.dense")
        return self._normalised(change, states, name)

    def _linear(self, tokens: str, *names: str) -> list[str]:
        """Layers that read the same tokens, which are quantised once for all."""
        node, weights = self.node, self.checkpoint.weights
        matrices = (weights(f"{name}.weight").T for name in names)
        if self.in_integers:
            quantised = integer.quantised(node, tokens)
            products = [integer.product(node, quantised, matrix) for matrix in matrices]
        else:
            products = [node("MatMul", tokens, matrix) for matrix in matrices]
        return [
            node("Add", each, weights(f"{name}.bias")) for each, name in zip(products, names, strict=True)
        ]

    def _normalised(self, first: str, second: str, name: str) -> str:
        scale, bias = (self.checkpoint.weights(f"{name}.LayerNorm.{each}") for each in ("weight", "bias"))
        epsilon = self.checkpoint.settings.layer_norm_eps
        return self.node("LayerNormalization", self.node("Add", first, second), scale, bias, epsilon=epsilon)
