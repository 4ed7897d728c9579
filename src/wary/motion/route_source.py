"""Loads the taught route or the map that a profile names."""

from pathlib import Path

from wary.errors import BadInputError
from wary.motion.lanes import LaneGraph
from wary.motion.route_file import read_route
from wary.motion.taught import TaughtRoute
from wary.motion.ways import RouteSource
from wary.profile import RouteSettings
from wary.support.files import read_text


def load_route_source(settings: RouteSettings) -> RouteSource | None:
    if settings.source == "taught":
        if not settings.file:
            raise BadInputError("route.source is taught, so route.file has to name a route")
        return TaughtRoute(read_route(Path(settings.file)), settings.commit_m)
    if settings.source == "map" and settings.file:
        return LaneGraph(read_text(Path(settings.file)), settings, settings.file)
    return None
