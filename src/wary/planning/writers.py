"""The planner's model, on this computer or on a server."""

from collections.abc import Callable
from typing import Protocol

from wary.domain import Domain
from wary.profile import PlannerSettings
from wary.scene import Scene
from wary.support.images import Frame


class Writer(Protocol):
    def watch(self, frame: Frame) -> None: ...

    def write(
        self, frame: Frame, prompt: str, scene: Scene, action: str, checkpoint: Callable[[], None]
    ) -> tuple[str, Callable[[], float | None]]:
        """The plan, and a call that asks the model how confident it is."""

    def answer(self, frame: Frame, prompt: str, checkpoint: Callable[[], None]) -> str: ...


def writer_of(domain: Domain, settings: PlannerSettings) -> Writer:
    # Imported late, so that the nodes which only pass drafts on load neither.
    if settings.server.url:
        from wary.planning._served import ServedModel

        return ServedModel(domain, settings)
    from wary.planning.local import LocalModel

    return LocalModel(domain, settings)
