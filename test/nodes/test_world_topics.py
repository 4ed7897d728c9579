"""The executor's node over real DDS: a lidar that tf places, and the world that it publishes."""

import math
import time

import numpy as np
import pytest
from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from graph import Graph, sets, until
from wary.nodes.node import LATCHED
from wary.nodes.to_ros import stamp_of

pytestmark = pytest.mark.real_time
ALONE = ("up", "robot", *sets("nodes=executor,base", "topics.scan=scan"))


def test_a_sideways_lidar_is_placed_by_tf_and_a_second_stack_is_refused():
    with Graph() as graph:
        link = TransformStamped(header=Header(frame_id="base_link"), child_frame_id="laser")
        link.transform.rotation.z = link.transform.rotation.w = math.sqrt(0.5)
        link.transform.translation.z = 0.3
        node, ranges_m = graph.node, np.full(360, 8.0)
        node.create_publisher(TFMessage, "tf_static", LATCHED).publish(TFMessage(transforms=[link]))
        odometry, scans = (
            node.create_publisher(*own, 10) for own in ((Odometry, "odom"), (LaserScan, "scan"))
        )

        def sense():
            stamp, reach = stamp_of(time.time()), {"range_min": 0.1, "range_max": 12.0}
            odometry.publish(Odometry(header=Header(stamp=stamp, frame_id="odom")))
            beams = {"angle_increment": math.tau / 360, "ranges": ranges_m.tolist()}
            scans.publish(LaserScan(header=Header(stamp=stamp, frame_id="laser"), **reach, **beams))

        node.create_timer(0.1, sense)
        grids = graph.listen(OccupancyGrid, "wary/world/ground")
        things = graph.listen(MarkerArray, "wary/world/things")
        graph.start(*ALONE)
        until(lambda: grids and 100 in grids[-1].data)
        second = graph.run(*ALONE)
        assert (second.returncode, "already" in second.stderr) == (2, True)
        assert graph.run("clear").returncode == 0

        ranges_m[268:273] = 3.0  # Somebody steps in, to the lidar's right.
        until(lambda: len(things[-1].markers) > 1)
        grid, place = until(lambda: grids[-1]), things[-1].markers[1].pose.position
    assert (place.x, place.y, grid.header.frame_id) == (
        pytest.approx(3, abs=0.1),
        pytest.approx(0, abs=0.1),
        "odom",
    )
