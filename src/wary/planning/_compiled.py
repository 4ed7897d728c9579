"""SmolVLM under OpenVINO: it starts without torch, and its weights take 8 bits."""

import contextlib
import fcntl
import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wary.errors import UnavailableError
from wary.planning._chat import Chat, pixels_of
from wary.planning.conversation import Embeddings
from wary.profile import PlannerSettings, planner_identity
from wary.support.files import digest, read_json
from wary.support.images import Frame
from wary.support.openvino import import_openvino
from wary.support.resources import cache_folder

_log = logging.getLogger(__name__)
# Raised whenever the converter writes something else.
_LAYOUT = 1
# Each adapter has a conversion of its own, of 0.6 GB.
_KEPT_CONVERSIONS = 5
_CHECKPOINT_MS = 50


def _converted(settings: PlannerSettings, version: str, parts: Sequence[str]) -> Path:
    conversions = cache_folder("planners")
    folder = conversions / digest([planner_identity(settings), version, _LAYOUT, parts])
    if not folder.exists():
        _log.info("converting %s for OpenVINO, once", settings.model)
        # In a process that ends, or torch would stay in this one's memory.
        converter = subprocess.run(
            [sys.executable, "-m", "wary.planning._converter", str(folder), *parts],
            input=settings.model_dump_json(),
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "PYTHONSAFEPATH": "1"},
            capture_output=True,
            text=True,
            check=False,
        )
        if not folder.exists():
            cause = "".join(converter.stderr.strip().splitlines()[-1:])[:200]
            raise UnavailableError(f"{settings.model} cannot be converted for OpenVINO: {cause}")
    folder.touch()
    for old in sorted(conversions.iterdir(), key=os.path.getmtime)[:-_KEPT_CONVERSIONS]:
        shutil.rmtree(old, ignore_errors=True)
    return folder


class CompiledModel:
    def __init__(self, settings: PlannerSettings, sees: bool = True) -> None:
        openvino, parts = import_openvino("planner.runtime"), ["reader", *["eye"] * sees]
        with (cache_folder() / "planners.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # Two stacks may start at once.
            folder, core = _converted(settings, openvino.get_version(), parts), openvino.Core()
            # Compiling takes seconds at each start, and its result fits one kind of processor.
            kept = folder / digest(core.get_property("CPU", "FULL_DEVICE_NAME"))
            core.set_property("CPU", {"ENABLE_CPU_PINNING": False, "CACHE_DIR": str(kept)})
            requests = {
                part: core.compile_model(folder / f"{part}.xml", "CPU").create_infer_request()
                for part in parts
            }
        self._reader: Any = requests["reader"]
        self._eye: Any = requests.get("eye")
        self.chat = Chat(**read_json(folder / "chat.json"))

    def see(self, frame: Frame, checkpoint: Callable[[], None] = lambda: None) -> Embeddings:
        self._eye.start_async(pixels_of(frame, self._eye.get_input_tensor().shape[0]))
        try:
            while not self._eye.wait_for(_CHECKPOINT_MS):
                checkpoint()
        except BaseException:
            self._eye.cancel()
            with contextlib.suppress(RuntimeError):
                self._eye.wait()
            raise
        return np.array(self._eye.get_output_tensor().data)

    def read(
        self, tokens: Sequence[int], known: int, picture: Embeddings | None, cache: Any
    ) -> tuple[NDArray[np.float32], Any]:
        """The cache is one array: keys and values of each layer, heads, tokens, channels."""
        new = np.array(tokens[known:], np.int64)
        width = self._reader.model_inputs[1].get_partial_shape()[1].get_length()
        seen = np.zeros((len(new), width), np.float32)
        if (is_picture := new == self.chat.image_token).any():
            seen[is_picture] = picture
        if cache is None:
            layers, heads, _, channels = self._reader.model_inputs[-1].get_partial_shape()
            shape = layers.get_length(), heads.get_length(), 0, channels.get_length()
            cache = np.zeros(shape, np.float32)
        past, places = cache[:, :, :known], np.arange(known, len(tokens))
        mask = np.where(np.arange(len(tokens)) > places[:, None], -np.inf, 0).astype(np.float32)
        logits, added = self._reader.infer([new, seen, places, mask, past]).to_tuple()
        return logits, np.concatenate([past, added], axis=2)
