"""Runs a model's linear layers in 8-bit integers, which every processor multiplies several times faster."""

import warnings

import torch
from torch import Tensor, nn
from torch.ao.nn.quantized.dynamic import Linear as QuantisedLinear
from torch.ao.quantization import per_channel_dynamic_qconfig


class IntegerLinear(nn.Module):
    """Scales each token alone: a few have huge activations, and a common scale would flatten the rest."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self._bias = layer.bias.detach()
        layer.register_parameter("bias", None)
        layer.qconfig = per_channel_dynamic_qconfig  # type: ignore[assignment]
        with warnings.catch_warnings(action="ignore"):  # of its move to another package
            self._product = QuantisedLinear.from_float(layer)  # type: ignore[no-untyped-call]

    def forward(self, tokens: Tensor) -> Tensor:
        scales = tokens.abs().amax(-1, keepdim=True).clamp(min=1e-6)
        return torch.addcmul(self._bias, self._product(tokens / scales), scales)


def use_integers(model: nn.Module) -> None:
    for name in [name for name, module in model.named_modules() if isinstance(module, nn.Linear)]:
        layer = model.get_submodule(name)
        assert isinstance(layer, nn.Linear)
        model.set_submodule(name, IntegerLinear(layer))
