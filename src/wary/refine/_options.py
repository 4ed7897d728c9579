"""What a refinement can be told."""

from typing import Literal

from pydantic import Field

from wary.planning.adapter import Depth
from wary.support.schema import Section


class RefineOptions(Section):
    """`samples` plans are kept and trained on, and `checks` held-out tasks judge the result.

    With `filter_frames` off, frames of a low perception score are used too, as in the paper's
    benchmark. No more than `max_frames` are looked at, and the planner sees `pictures` of those.
    `trains` may reach past the language model, to the connector or the vision encoder too.
    """

    method: Literal["supervised", "dpo"] = "supervised"
    samples: int = Field(default=800, gt=0)
    epochs: int = Field(default=2, gt=0)
    batch: int = Field(default=4, gt=0)
    rank: int = Field(default=8, gt=0, le=256)
    learning_rate: float = Field(default=1e-3, gt=0)
    checks: int = Field(default=100, gt=0)
    max_frames: int = Field(default=2000, gt=1)
    pictures: int = Field(default=300, gt=0)
    filter_frames: bool = True
    seed: int = Field(default=0, ge=0)
    trains: Depth = "language"
