"""Runs exported graphs with ONNX Runtime."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from hansieve.archive import Array, pack


@cache
def _share_memory() -> None:
    """One arena for all graphs. Each would otherwise keep its own peak, and start on cold memory."""
    import onnxruntime

    arena = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    memory = onnxruntime.OrtMemoryInfo("Cpu", arena, 0, onnxruntime.OrtMemType.DEFAULT)
    onnxruntime.create_and_register_allocator(memory, None)


class Graph:
    def __init__(self, serialised: Array) -> None:
        import onnxruntime  # slow to import, and the written sieves never need it

        _share_memory()
        options = onnxruntime.SessionOptions()
        # One thread: the matrices are small, and documents are the better unit to share among cores.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it is planned anew for every shape, and no two are alike
        options.add_session_config_entry("session.use_env_allocators", "1")
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(serialised.tobytes(), options, ["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]

    def __call__(self, inputs: Mapping[str, Array], options: object = None) -> list[Array]:
        outputs: list[Array] = self._session.run(None, {name: inputs[name] for name in self._inputs}, options)
        return outputs


def release_memory() -> None:
    """Give back the arena's idle part. ONNX Runtime does that only after a run, hence its sample graph."""
    from onnxruntime import RunOptions, datasets

    options = RunOptions()
    options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
    sample = Graph(pack(Path(datasets.get_example("sigmoid.onnx")).read_bytes()))
    sample({"x": np.zeros((3, 4, 5), dtype=np.float32)}, options)
