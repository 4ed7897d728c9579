"""What a model makes of each picture, worked out once and kept on disk."""

from pathlib import Path

import numpy as np
import safetensors.numpy

from wary.planning.adapter import changes_sight
from wary.planning.conversation import Embeddings, Model
from wary.profile import PlannerSettings, planner_identity
from wary.support.files import digest, read_bytes, replacing
from wary.support.hub import model_id
from wary.support.images import decode_image
from wary.support.resources import cache_folder


class PictureCache:
    """`settings` are those that the model was loaded with."""

    def __init__(self, model: Model, settings: PlannerSettings) -> None:
        seen_by: list[object] = [model_id(settings.model), type(model).__name__]
        seen_by += [planner_identity(settings)] if changes_sight(settings) else []
        self._see, self._folder = model.see, cache_folder("pictures", digest(seen_by))

    def __call__(self, path: Path) -> Embeddings:
        data = read_bytes(path)
        kept = self._folder / f"{digest(data)}.safetensors"
        if not kept.exists():
            seen = self._see(decode_image(data, path)).astype(np.float16)
            with replacing(kept) as scratch:
                safetensors.numpy.save_file({"picture": seen}, scratch)
        return safetensors.numpy.load_file(kept)["picture"]
