"""A stand-in for a Clearpath Jackal, with its topics, QoS and time-outs. It shows one picture."""

import math
import time

import cv2
import numpy as np
from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import CompressedImage, Image, Joy
from std_msgs.msg import Bool, Header

from wary.geometry import STILL, Pose, Velocity
from wary.nodes.node import SENSOR
from wary.nodes.to_ros import image_message, stamp_of
from wary.records.from_ros import seconds
from wary.support.images import encode_image

STEP_S, TIMEOUT_S = 0.05, 0.5
# That of a RealSense D435's colour camera.
FIELD_OF_VIEW_RAD = math.radians(69.4)


def panned(frame, left_rad):
    """As a camera shows it after turning that far. What the picture does not hold is grey."""
    height, width = frame.shape[:2]
    focal_px = width / 2 / math.tan(FIELD_OF_VIEW_RAD / 2)
    lens = np.array([[focal_px, 0, width / 2], [0, focal_px, height / 2], [0, 0, 1]])
    turn = cv2.Rodrigues(np.array([0.0, left_rad, 0.0]))[0]
    warp = lens @ turn @ np.linalg.inv(lens)
    return cv2.warpPerspective(frame, warp, (width, height), borderValue=(128, 128, 128))


class Jackal:
    """`commands` holds all that it was sent. `joystick` drives it by hand, above any command.

    The picture drives along with it, but stays where it is through a turn on the spot.
    """

    def __init__(self, node, frame, stamped, compressed=False):
        self.frame, self.pose, self.commands = frame, Pose(), []
        self.joystick, self.buttons, self.is_stopped, self.clock_error_s = None, [0] * 8, False, 0.0
        self._commanded_s, self._ticks, self._compressed = -math.inf, 0, compressed
        self.pictured_rad = 0.0
        node.create_subscription(TwistStamped if stamped else Twist, "cmd_vel", self._hear, 10)
        topic = "sensors/camera_0/color/" + ("compressed" if compressed else "image")
        self._images = node.create_publisher(
            CompressedImage if compressed else Image, topic, SENSOR if compressed else 1
        )
        self._odometry = node.create_publisher(Odometry, "platform/odom/filtered", 10)
        self._stops = node.create_publisher(Bool, "platform/emergency_stop", SENSOR)
        self._joy = node.create_publisher(Joy, "joy_teleop/joy", 10)
        node.create_timer(STEP_S, self._tick)

    def _hear(self, message):
        if isinstance(message, TwistStamped):
            if time.time() - seconds(message.header.stamp) > TIMEOUT_S:
                return
            message = message.twist
        self.commands.append(Velocity(message.linear.x, message.angular.z))
        self._commanded_s = time.monotonic()

    @property
    def velocity(self):
        is_fresh = time.monotonic() - self._commanded_s < TIMEOUT_S
        return (
            STILL
            if self.is_stopped
            else self.joystick or (self.commands[-1] if is_fresh and self.commands else STILL)
        )

    def _tick(self):
        self.pose, self._ticks = self.pose.moved(self.velocity, STEP_S), self._ticks + 1
        if self.velocity.forward_mps:
            self.pictured_rad = self.pose.yaw_rad
        header = Header(stamp=stamp_of(time.time() + self.clock_error_s), frame_id="odom")
        odometry = Odometry(header=header)
        pose = odometry.pose.pose
        pose.position.x, pose.position.y = self.pose.x_m, self.pose.y_m
        pose.orientation.z, pose.orientation.w = (
            math.sin(self.pose.yaw_rad / 2),
            math.cos(self.pose.yaw_rad / 2),
        )
        self._odometry.publish(odometry)
        self._stops.publish(Bool(data=self.is_stopped))
        self._joy.publish(Joy(buttons=self.buttons))
        if self._ticks % 3 == 0:
            frame = panned(self.frame, self.pose.yaw_rad - self.pictured_rad)
            frame[:8, :8] = self._ticks * 7 % 256
            if self._compressed:
                packed = CompressedImage(header=header, format="rgb8; jpeg compressed bgr8")
                packed.data.frombytes(encode_image(frame, "jpeg"))
            self._images.publish(packed if self._compressed else image_message(frame, header))
