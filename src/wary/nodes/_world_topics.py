"""Shows the world: whole for the console, and as markers, a route and a grid for RViz."""

import array
import math
from collections.abc import Iterator, Sequence
from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Path
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray
from wary_ros import msg

from wary.geometry import Pose
from wary.motion.executor import Executor
from wary.motion.overview import GroundView, Overview, ends_of, ground_view, overview_of
from wary.nodes.node import WaryNode
from wary.nodes.to_ros import message_of, pose_message
from wary.world.ground import CELLS

_PERIOD_S, _OVERVIEW_S = 1.0, 0.25
_SEEN, _REMEMBERED, _LINE = (0.1, 0.6, 1.0), (1.0, 0.6, 0.0), (1.0, 0.1, 0.1)
_MARKED, _LIMIT = (0.7, 0.7, 0.7), (1.0, 0.9, 0.1)
_ROUTE_POINTS = 200


def overview_message(overview: Overview, ground: GroundView) -> Any:
    points = {"outline": overview.outline, "route": overview.route[:_ROUTE_POINTS]}
    points |= {"line": ends_of(overview.line), "room_end": ends_of(overview.room_end, 1.0)}
    signals = overview.signals.items()
    message = msg.Overview(
        **{name: own.ravel().tolist() for name, own in points.items()},
        things=[message_of(msg.NearThing, own) for own in overview.things],
        signals=[msg.Fact(name=name, state=own.value, chance=math.nan) for name, own in signals],
        speed_mps=math.nan,
        columns=ground.cells.shape[1],
        cell_m=ground.cell_m,
        ahead_m=ground.ahead_m,
    )
    message.ground = array.array("b", ground.cells.tobytes())
    if limit := overview.limit:
        message.speed_mps = 0.0 if limit.holds else float(limit.speed_mps)
        message.cause, message.reason = limit.cause, limit.reason
    return message


class WorldTopics:
    """`frame` is the odometry's. Nothing is drawn while nobody listens."""

    def __init__(self, node: WaryNode, executor: Executor) -> None:
        self._node, self._executor, self._world, self.frame = node, executor, executor.world, "odom"
        self._markers = node.ros.create_publisher(MarkerArray, "wary/world/things", 1)
        self._grids = node.ros.create_publisher(OccupancyGrid, "wary/world/ground", 1)
        self._routes = node.ros.create_publisher(Path, "wary/world/route", 1)
        self._overviews = node.ros.create_publisher(msg.Overview, "wary/world/overview", 1)
        node.every(_PERIOD_S, self._publish)
        node.every(_OVERVIEW_S, self._publish_overview)

    def _overview(self) -> Overview:
        return overview_of(self._executor, self._node.now_s())

    def _publish_overview(self) -> None:
        if self._overviews.get_subscription_count():
            ground = ground_view(self._world, self._node.now_s())
            self._overviews.publish(overview_message(self._overview(), ground))

    def _publish(self) -> None:
        header = Header(stamp=self._node.stamp(), frame_id=self.frame)
        if self._markers.get_subscription_count():
            self._markers.publish(MarkerArray(markers=self._all_markers(header)))
        if self._grids.get_subscription_count():
            self._grids.publish(self._grid(header))
        if self._routes.get_subscription_count():
            self._routes.publish(self._route(header))

    def _placed(self, smooth: Pose, height_m: float = 0.0) -> Any:
        """From the world's smooth frame into the odometry's own."""
        odometer = self._world.odometer
        return pose_message(odometer.reported.after(odometer.pose.to(smooth)), height_m)

    def _route(self, header: Any) -> Any:
        points = self._overview().route.tolist()
        poses = (self._placed(self._world.pose.then(*point)) for point in points)
        return Path(header=header, poses=[PoseStamped(header=header, pose=own) for own in poses])

    def _marker(
        self,
        kind: int,
        pose: Pose,
        size_m: Sequence[float],
        rgb: Sequence[float],
        text: str = "",
    ) -> Any:
        marker = Marker(type=kind, text=text, color=ColorRGBA(r=rgb[0], g=rgb[1], b=rgb[2], a=0.8))
        marker.scale.x, marker.scale.y, marker.scale.z = map(float, size_m)
        marker.pose = self._placed(pose, 2.0 if text else marker.scale.z / 2)
        return marker

    def _all_markers(self, header: Any) -> list[Any]:
        markers, overview = [Marker(action=Marker.DELETEALL)], self._overview()
        for thing in overview.things:
            pose = self._world.pose.then(*thing.place_m)
            rgb = _SEEN if thing.is_seen else _REMEMBERED
            size_m = [max(own, 0.2) for own in (thing.width_m, thing.width_m, thing.top_m)]
            markers.append(self._marker(Marker.CYLINDER, pose, size_m, rgb))
            markers.append(self._label(pose, rgb, f"{thing.label or 'something'} {thing.number}"))
        markers += [*self._marks(), *self._of_run(overview)]
        for number, marker in enumerate(markers):
            marker.header, marker.ns, marker.id = header, "world", number
        return markers

    def _label(self, pose: Pose, rgb: Sequence[float], text: str) -> Any:
        return self._marker(Marker.TEXT_VIEW_FACING, pose, (0, 0, 0.3), rgb, text)

    def _marks(self) -> Iterator[Any]:
        bearings = self._world.bearings
        for name, place in bearings.marks.places.items():
            pose = bearings.in_world(Pose(place.x_m, place.y_m))
            yield self._marker(Marker.CYLINDER, pose, (0.4, 0.4, 0.02), _MARKED)
            yield self._label(pose, _MARKED, name)
        for name, line in bearings.marks.lines.items():
            pose = bearings.in_world(line.pose)
            yield self._marker(Marker.CUBE, pose, (0.05, line.width_m, 0.02), _MARKED)
            yield self._marker(Marker.ARROW, pose, (0.6, 0.06, 0.06), _MARKED)
            yield self._label(pose, _MARKED, name)

    def _of_run(self, overview: Overview) -> Iterator[Any]:
        here = self._world.pose
        if overview.line:
            yield self._marker(Marker.CUBE, here.after(overview.line), (0.1, 2.0, 0.05), _LINE)
        if overview.room_end:
            yield self._marker(Marker.CUBE, here.after(overview.room_end), (0.05, 1.0, 0.5), _LIMIT)
        if not (limit := overview.limit):
            return
        most = f"At most {limit.speed_mps:.2f} m/s." * (
            limit.speed_mps < math.inf and not limit.holds
        )
        if words := f"{most} {limit.reason}".strip():
            yield self._label(here, _LIMIT, words)

    def _grid(self, header: Any) -> Any:
        ground, grid = self._world.ground, OccupancyGrid(header=header)
        grid.info.resolution, grid.info.width, grid.info.height = ground.cell_m, CELLS, CELLS
        grid.info.origin = self._placed(Pose(*(ground.corner * ground.cell_m).tolist()))
        cells = ground.occupancy(self._node.now_s() - self._world.lately_s)
        grid.data = array.array("b", cells.tobytes())
        return grid
