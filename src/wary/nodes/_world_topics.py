"""The world as RViz shows it: markers for things and the hold line, and a grid for the ground."""

import array
import math
from collections.abc import Sequence
from typing import Any

from geometry_msgs.msg import Point
from nav_msgs.msg import OccupancyGrid
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from wary.geometry import Pose
from wary.motion.executor import Executor
from wary.motion.run import PlanRun
from wary.nodes.node import WaryNode
from wary.world.ground import CELLS

_PERIOD_S = 1.0
_SEEN, _REMEMBERED, _LINE = (0.1, 0.6, 1.0), (1.0, 0.6, 0.0), (1.0, 0.1, 0.1)


class WorldTopics:
    """`frame` is the odometry's. Nothing is drawn while nobody listens."""

    def __init__(self, node: WaryNode, executor: Executor) -> None:
        self._node, self._executor, self._world, self.frame = node, executor, executor.world, "odom"
        self._markers = node.ros.create_publisher(MarkerArray, "wary/world/things", 1)
        self._grids = node.ros.create_publisher(OccupancyGrid, "wary/world/ground", 1)
        node.every(_PERIOD_S, self._publish)

    def _publish(self) -> None:
        header = Header(stamp=self._node.stamp(), frame_id=self.frame)
        if self._markers.get_subscription_count():
            self._markers.publish(MarkerArray(markers=self._all_markers(header)))
        if self._grids.get_subscription_count():
            self._grids.publish(self._grid(header))

    def _put(self, target: Any, smooth: Pose) -> None:
        """From the world's smooth frame into the odometry's own."""
        odometer = self._world.odometer
        pose = odometer.reported.then(*vars(odometer.pose.to(smooth)).values())
        target.position = Point(x=float(pose.x_m), y=float(pose.y_m), z=target.position.z)
        target.orientation.z, target.orientation.w = (
            math.sin(pose.yaw_rad / 2),
            math.cos(pose.yaw_rad / 2),
        )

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
        marker.pose.position.z = 2.0 if text else marker.scale.z / 2
        self._put(marker.pose, pose)
        return marker

    def _all_markers(self, header: Any) -> list[Any]:
        markers = [Marker(action=Marker.DELETEALL)]
        for thing in (own for own in self._world.things if own.last.is_placed):
            is_seen = thing.is_ranged(self._node.now_s()) or not thing.misses
            pose, rgb = Pose(*thing.place.tolist()), _SEEN if is_seen else _REMEMBERED
            size_m = [max(own, 0.2) for own in (*[thing.last.width_m] * 2, thing.top_m)]
            label = f"{thing.label or 'something'} {thing.number}"
            markers.append(self._marker(Marker.CYLINDER, pose, size_m, rgb))
            markers.append(self._marker(Marker.TEXT_VIEW_FACING, pose, (0, 0, 0.3), rgb, label))
        if isinstance(run := self._executor.run, PlanRun):
            if line := run.lines.line:
                pose = self._world.pose.then(line.site.line_m - run.along_m, 0)
                markers.append(self._marker(Marker.CUBE, pose, (0.1, 2.0, 0.05), _LINE))
            if run.limit.reason:
                markers.append(
                    self._marker(
                        Marker.TEXT_VIEW_FACING,
                        self._world.pose,
                        (0, 0, 0.3),
                        _LINE,
                        run.limit.reason,
                    )
                )
        for number, marker in enumerate(markers):
            marker.header, marker.ns, marker.id = header, "world", number
        return markers

    def _grid(self, header: Any) -> Any:
        ground, grid = self._world.ground, OccupancyGrid(header=header)
        grid.info.resolution, grid.info.width, grid.info.height = ground.cell_m, CELLS, CELLS
        self._put(grid.info.origin, Pose(*(ground.corner * ground.cell_m).tolist()))
        cells = ground.occupancy(self._node.now_s() - self._world.lately_s)
        grid.data = array.array("b", cells.tobytes())
        return grid
