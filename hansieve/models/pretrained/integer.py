"""Linear layers in 8-bit integers, which every processor multiplies several times faster than floats."""

from typing import NamedTuple

import numpy as np

from hansieve.archive import Array
from hansieve.models.pretrained.builder import RUNTIME, Builder

# AVX2 adds each pair of products in 16 bits, and saturates. 2 * 255 * 64 still fits.
LARGEST_WEIGHT = 64
_STEP, _ZERO = np.float32(1 / 127), np.uint8(128)
_LEAST_SCALE = np.float32(1e-6)


class Quantised(NamedTuple):
    values: str
    scales: str


def quantised(node: Builder, tokens: str) -> Quantised:
    """Scales each token alone: a few have huge activations, and a common scale would flatten the rest."""
    scales = node("Max", node("ReduceMax", node("Abs", tokens), np.array([-1])), _LEAST_SCALE)
    return Quantised(node("QuantizeLinear", node("Div", tokens, scales), _STEP, _ZERO), scales)


def product(node: Builder, tokens: Quantised, weights: Array) -> str:
    """`weights` are shaped (inputs, outputs), and each output has a scale of its own."""
    steps = np.maximum(np.abs(weights).max(axis=0), _LEAST_SCALE) / LARGEST_WEIGHT
    integers = np.rint(weights / steps).astype(np.int8)
    unscaled = node("MatMulIntegerToFloat", tokens.values, integers, _STEP, steps, _ZERO, domain=RUNTIME)
    return node("Mul", unscaled, tokens.scales)
