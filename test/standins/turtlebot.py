"""A stand-in for a TurtleBot 4 on Jazzy, in a round room, with its topics and its tf tree."""

import math
import time

from geometry_msgs.msg import Quaternion, TransformStamped, TwistStamped
from nav_msgs.msg import Odometry
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, Image, LaserScan
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from common import tiles
from wary.geometry import STILL, Pose, Velocity
from wary.nodes.node import LATCHED, SENSOR
from wary.nodes.to_ros import camera_info_message, image_message, pose_message, stamp_of

STEP_S = 0.05
MOUNTS = {
    "rplidar_link": ((-0.04, 0.0, 0.193), (90, 0, 0)),
    "oakd_rgb_camera_optical_frame": ((-0.06, 0.0, 0.244), (-90, 0, -90)),
}


class TurtleBot:
    """Its odometry takes each metre for `scale` of them."""

    def __init__(self, node, velocity_topic="cmd_vel"):
        self.pose, self.scale, self.commands, self._commanded_s = Pose(), 1.0, [], -math.inf
        self._stepped_s, self._ticks = time.monotonic(), 0
        node.create_subscription(TwistStamped, velocity_topic, self._hear, 10)
        self._odometry = node.create_publisher(Odometry, "odom", SENSOR)
        self._scans = node.create_publisher(LaserScan, "scan", 10)
        self._images = node.create_publisher(Image, "oakd/rgb/preview/image_raw", 10)
        self._infos = node.create_publisher(CameraInfo, "oakd/rgb/preview/camera_info", 10)
        node.create_publisher(Image, "oakd/stereo/depth", 10)
        links = []
        for frame, (place, angles_deg) in MOUNTS.items():
            links.append(
                link := TransformStamped(header=Header(frame_id="base_link"), child_frame_id=frame)
            )
            at, turn = (
                link.transform.translation,
                Rotation.from_euler("ZYX", angles_deg, degrees=True),
            )
            at.x, at.y, at.z = place
            link.transform.rotation = Quaternion(
                **dict(zip("xyzw", turn.as_quat().tolist(), strict=True))
            )
        node.create_publisher(TFMessage, "tf_static", LATCHED).publish(TFMessage(transforms=links))
        node.create_timer(STEP_S, self._tick)

    def _hear(self, message):
        self.commands.append(Velocity(message.twist.linear.x, message.twist.angular.z))
        self._commanded_s = time.monotonic()

    def _tick(self):
        now_s, stamp, self._ticks = time.monotonic(), stamp_of(time.time()), self._ticks + 1
        velocity = self.commands[-1] if now_s - self._commanded_s < 0.5 else STILL
        self.pose, self._stepped_s = (
            self.pose.moved(velocity, self.scale * (now_s - self._stepped_s)),
            now_s,
        )
        odometry = Odometry(header=Header(stamp=stamp, frame_id="odom"), child_frame_id="base_link")
        odometry.pose.pose = pose_message(self.pose)
        self._odometry.publish(odometry)
        if self._ticks % 2:
            lidar, camera = (Header(stamp=stamp, frame_id=frame) for frame in MOUNTS)
            beams = {"angle_increment": math.tau / 360, "ranges": [3.0] * 360}
            self._scans.publish(LaserScan(header=lidar, range_min=0.15, range_max=12.0, **beams))
            self._images.publish(image_message(tiles(250, 250), camera))
            k = [200.0, 0.0, 125.0, 0.0, 200.0, 125.0, 0.0, 0.0, 1.0]
            self._infos.publish(camera_info_message(camera, 250, 250, k))
