"""What every layout of labels comes to."""

from pathlib import Path
from typing import Annotated, Literal, Protocol

from pydantic import BeforeValidator, ConfigDict, Field

from wary.scene import Box
from wary.support.schema import Section


def _whole(number: object) -> object:
    """A table that has been through a spreadsheet or pandas holds 1.0 for 1."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


def _listed(names: object) -> object:
    return [names] if isinstance(names, str) else names


Id = Annotated[str, BeforeValidator(_whole)]


class Row(Section):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)


class LabelledImage(Row):
    """YOLO gives no size, and Label Studio none for an image with no box."""

    id: Id
    file_name: str
    width: float | None = Field(default=None, gt=0)
    height: float | None = Field(default=None, gt=0)
    group: str | None = None
    sample: str | None = None
    camera: str | None = None
    look_of: Id | None = None
    way: Literal["recapture", "pan", "camera"] = "recapture"
    yaw_deg: float = 0.0


class Info(Row):
    corrected: bool = True
    exhaustive: Annotated[tuple[str, ...] | None, BeforeValidator(_listed)] = None


class LabelSet(Protocol):
    """`boxes` holds each image's, by its id, with their categories' names."""

    path: Path
    info: Info
    categories: dict[str, str]
    images: dict[str, LabelledImage]
    boxes: dict[str, list[tuple[str, Box]]]

    def picture_of(self, image: LabelledImage) -> Path: ...
