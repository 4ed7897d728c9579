"""Runs a frozen network with OpenVINO or PyTorch, with the same numbers from both."""

import ctypes
import logging
import warnings
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wary.profile import PerceptionSettings
from wary.support.files import digest, replacing
from wary.support.openvino import import_openvino
from wary.support.resources import cache_folder

_log = logging.getLogger(__name__)

Floats = NDArray[np.float32]
Network = Callable[[Floats], Sequence[Floats]]


def load_network(
    build: Callable[[], Any],
    identity: dict[str, Any],
    example_px: int,
    settings: PerceptionSettings,
    has_one_thread: bool = False,
) -> Network:
    """`build` makes the torch module; with OpenVINO it runs once per `identity` and machine.

    One that `has_one_thread` runs on its caller's, and so waits for no thread of lower priority.
    """
    if settings.runtime == "torch":
        return _with_torch(build(), settings.device)
    return _with_openvino(build, identity, example_px, has_one_thread)


def _with_torch(module: Any, wanted_device: str) -> Network:
    import torch

    from wary.support.device import choose_device

    device = choose_device(wanted_device)
    module.to(device).eval()

    def run(batch: Floats) -> list[Floats]:
        with torch.inference_mode():
            return [output.cpu().numpy() for output in module(torch.from_numpy(batch).to(device))]

    return run


def _with_openvino(
    build: Callable[[], Any], identity: dict[str, Any], example_px: int, has_one_thread: bool
) -> Network:
    openvino = import_openvino("perception.runtime")
    graph = cache_folder("openvino") / f"{digest([identity, openvino.get_version()])}.xml"
    weights = graph.with_suffix(".bin")
    if not (graph.exists() and weights.exists()):
        import torch

        _log.info("converting %s for OpenVINO, once", identity["model"])
        with warnings.catch_warnings(), torch.no_grad():
            warnings.simplefilter("ignore")
            example = torch.zeros(1, 3, example_px, example_px)
            converted = openvino.convert_model(build().eval(), example_input=example)
        with replacing(graph) as new_graph, replacing(weights) as new_weights:
            openvino.serialize(converted, str(new_graph), str(new_weights))
    core = openvino.Core()
    core.set_property({"ENABLE_MMAP": False})  # Each shape would keep its own map of the weights.
    # Left alone, OpenVINO would use bf16 on some processors, and the scores would differ.
    settings = {"INFERENCE_PRECISION_HINT": "f32", "ENABLE_CPU_PINNING": False}
    settings |= {"INFERENCE_NUM_THREADS": 1} if has_one_thread else {}

    @lru_cache(maxsize=4)
    def compiled(shape: tuple[int, ...]) -> Any:
        model = core.read_model(graph, weights)
        model.reshape(list(shape))  # A fixed shape runs a quarter faster.
        network = core.compile_model(model, "CPU", settings)
        del model
        ctypes.CDLL(None).malloc_trim(0)  # Compiling leaves several times the model's size behind.
        return network

    def run(batch: Floats) -> list[Floats]:
        network = compiled((1, *batch.shape[1:]))
        results = [network(item[None]).to_tuple() for item in batch]
        return [np.concatenate(outputs) for outputs in zip(*results, strict=True)]

    return run
