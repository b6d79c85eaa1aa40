import numpy as np
import pytest
import torch

from hansieve.models.graphs import Graph
from hansieve.training.export import export
from hansieve.training.network.modules import Block


@pytest.mark.parametrize("length", [1, 3, 50])
def test_a_convolution_in_integers_agrees_with_its_module_up_to_the_edges(length):
    torch.manual_seed(0)
    block, states = Block(32, dilation=4, dropout=0), torch.randn(length, 32)
    graph = Graph(export(block, {"states": torch.zeros(20, 32)}, quantise=True))
    (found,) = graph({"states": states.numpy()})
    assert np.allclose(found, block(states).detach(), atol=0.02)
