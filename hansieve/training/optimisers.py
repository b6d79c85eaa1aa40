"""How every network here is updated."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

_LEARNING_RATE = 3e-3
_WARM_UP_STEPS = 40
_DECAYING_SHARE = 0.7  # of training, over which the rate falls to nothing


class Optimiser:
    """Muon for the hidden matrices, which it fits in few epochs, and Adam for the rest."""

    def __init__(self, model: nn.Module, rate: float = 1) -> None:
        self._rate = rate * _LEARNING_RATE
        self._weights = list(model.parameters())
        layers = [module for module in model.modules() if isinstance(module, nn.Linear)]
        matrices = [layer.weight for layer in layers if layer.out_features >= 64]
        rest = [weights for weights in self._weights if all(weights is not matrix for matrix in matrices)]
        self._parts: list[torch.optim.Optimizer] = [
            torch.optim.Muon(matrices, weight_decay=0.1, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.0, fused=True),
        ]
        self._steps = 0

    def step(self, loss: Tensor, done: float) -> None:
        """`done` is the share of training that has passed."""
        self._steps += 1
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._weights, 1.0)
        rate = self._rate * min(self._steps / _WARM_UP_STEPS, 1, (1 - done) / _DECAYING_SHARE)
        for part in self._parts:
            part.param_groups[0]["lr"] = rate
            part.step()
            part.zero_grad()

    def state(self) -> dict[str, Tensor]:
        """Its momenta and its count of steps, by names that no module's weights have."""
        state = {"optimiser/steps": torch.tensor(self._steps)}
        for number, part in enumerate(self._parts):
            for weights, own in part.state_dict()["state"].items():
                state |= {f"optimiser/{number}/{weights}/{name}": values for name, values in own.items()}
        return state

    def restore(self, saved: Mapping[str, Tensor]) -> None:
        self._steps = int(saved["optimiser/steps"])
        for number, part in enumerate(self._parts):
            state: dict[int, dict[str, Tensor]] = {}
            for key, values in saved.items():
                if key.startswith(f"optimiser/{number}/"):
                    weights, name = key.split("/")[2:]
                    state.setdefault(int(weights), {})[name] = values
            part.load_state_dict(part.state_dict() | {"state": state})
