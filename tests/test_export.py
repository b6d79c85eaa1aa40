import numpy as np
import pytest
import torch

from hansieve.models.graphs import Graph
from hansieve.training.export import export, exported_weights
from hansieve.training.network.modules import Block


@pytest.fixture(scope="module", params=["scales from each input", "fixed scales"])
def exported(request):
    torch.manual_seed(0)
    block = Block(32, dilation=4, dropout=0)
    typical = [{"states": torch.randn(500, 32).numpy()} for _ in range(3 * (request.param == "fixed scales"))]
    return block, export(block, {"states": torch.zeros(20, 32)}, quantise=True, typical=typical)


@pytest.mark.parametrize("length", [1, 3, 50])
def test_a_convolution_in_integers_agrees_with_its_module_up_to_the_edges(exported, length):
    block, graph = exported
    states = torch.randn(length, 32, generator=torch.Generator().manual_seed(length))
    (found,) = Graph(graph)({"states": states.numpy()})
    assert np.allclose(found, block(states).detach(), atol=0.02)


def test_its_weights_can_be_read_back_to_train_on(exported):
    block, graph = exported
    stored = exported_weights(graph)
    for name, weights in block.state_dict().items():
        assert torch.allclose(stored[name], weights, atol=0.002), name
