"""What a model makes of each picture, worked out once and kept on disk."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import safetensors.numpy

from wary.planning.conversation import Embeddings
from wary.support.files import digest, read_bytes, replacing
from wary.support.images import Frame, decode_image
from wary.support.resources import cache_folder


class PictureCache:
    """`seen_by` holds all that the result of `see` depends on, beside the picture."""

    def __init__(self, see: Callable[[Frame], Embeddings], *seen_by: object) -> None:
        self._see, self._folder = see, cache_folder("pictures", digest(list(seen_by)))

    def __call__(self, path: Path) -> Embeddings:
        data = read_bytes(path)
        kept = self._folder / f"{digest(data)}.safetensors"
        if not kept.exists():
            seen = self._see(decode_image(data, path)).astype(np.float16)
            with replacing(kept) as scratch:
                safetensors.numpy.save_file({"picture": seen}, scratch)
        return safetensors.numpy.load_file(kept)["picture"]
