"""The simulated robot's cameras, lidar, depth camera and tf tree, as its drivers would publish."""

import array
from typing import Any

from geometry_msgs.msg import Quaternion, TransformStamped
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, Image, LaserScan
from std_msgs.msg import Header

from wary.nodes.node import LATCHED, RELIABLE, WaryNode
from wary.nodes.to_ros import camera_info_message, image_message
from wary.sim.optics import SIDE_YAWS_DEG, info_of, mounts_of, rotation_of
from wary.sim.robot_spec import Camera, DepthCamera
from wary.sim.sensors import SCAN_HZ, Sensors, beam_angles_rad
from wary.sim.street import Street
from wary.support.optional import import_optional

# From x forward and z up to a camera's z forward and y down.
_OPTICAL = Rotation.from_euler("ZYX", [-90, 0, -90], degrees=True)


def quaternion_of(rotation: Rotation) -> Any:
    return Quaternion(**dict(zip("xyzw", rotation.as_quat().tolist(), strict=True)))


def _transform(parent: str, child: str, place: Any, rotation: Rotation, stamp: Any) -> Any:
    message = TransformStamped(header=Header(stamp=stamp, frame_id=parent), child_frame_id=child)
    shift = message.transform.translation
    shift.x, shift.y, shift.z = map(float, place)
    message.transform.rotation = quaternion_of(rotation)
    return message


def _info_message(camera: Camera | DepthCamera, header: Any) -> Any:
    info = info_of(camera)
    message = camera_info_message(header, info.width, info.height, info.k)
    message.d, message.binning_x, message.binning_y, roi = info.d, *[info.binning] * 2, message.roi
    roi.x_offset, roi.y_offset, roi.width, roi.height = info.roi
    return message


class SensorTopics:
    """Range sensors are cast only while someone listens."""

    def __init__(self, node: WaryNode, street: Street, sensors: Sensors, stamp: Any) -> None:
        self._street, self._sensors, self._spec = street, sensors, street.scenario.robot
        topics, publisher = node.profile.topics, node.ros.create_publisher
        sides = {n: c.topic for n, c in node.profile.looks.cameras.items() if n in SIDE_YAWS_DEG}
        self._cameras = {
            n: publisher(Image, own, 1) for n, own in {"front": topics.image, **sides}.items()
        }
        self._infos = publisher(CameraInfo, topics.camera_info, RELIABLE)
        self._scans = topics.scan and publisher(LaserScan, topics.scan, RELIABLE)
        self._depths = topics.depth and publisher(Image, topics.depth, 1)
        self._depth_infos: Any = topics.depth and publisher(CameraInfo, topics.depth_info, RELIABLE)
        self._tf: Any = None
        if topics.tf:
            self._tf_message = import_optional("tf2_msgs.msg").TFMessage
            self._tf = publisher(self._tf_message, topics.tf, 100)
            self._tf_static = publisher(self._tf_message, f"{topics.tf}_static", LATCHED)
            fixed = [
                *self._cameras,
                *["lidar"] * bool(topics.scan),
                *["depth"] * bool(topics.depth),
            ]
            self._tf_static.publish(
                self._tf_message(transforms=[self._mount(n, stamp) for n in fixed])
            )

    def _mount(self, name: str, stamp: Any) -> Any:
        mount = mounts_of(self._street.scenario)[name]
        place, rotation = (mount.ahead_m, mount.left_m, mount.height_m), rotation_of(mount)
        if name == "lidar":
            return _transform("base_link", "lidar", place, rotation, stamp)
        parent, place = ("pan_head", (0, 0, 0)) if name == "front" else ("base_link", place)
        return _transform(parent, f"{name}_camera_optical", place, rotation * _OPTICAL, stamp)

    def publish_tf(self, stamp: Any) -> None:
        if self._tf:
            robot, camera = self._street.robot, self._spec.camera
            pose, head = robot.odometry, (camera.ahead_m, camera.left_m, camera.height_m)
            heading, pan = (Rotation.from_euler("z", own) for own in (pose.yaw_rad, robot.pan_rad))
            moving = [_transform("odom", "base_link", (pose.x_m, pose.y_m, 0), heading, stamp)]
            moving.append(_transform("base_link", "pan_head", head, pan, stamp))
            self._tf.publish(self._tf_message(transforms=moving))

    def publish_scan(self, stamp: Any) -> None:
        if self._scans and self._scans.get_subscription_count():
            lidar, scan = self._spec.lidar, LaserScan(header=Header(stamp=stamp, frame_id="lidar"))
            scan.angle_min, scan.angle_increment = beam_angles_rad(lidar)
            scan.angle_max = scan.angle_min + scan.angle_increment * (lidar.beams - 1)
            scan.range_min, scan.range_max = lidar.min_range_m, lidar.max_range_m
            scan.scan_time, scan.ranges = 1 / SCAN_HZ, array.array("f", self._sensors.scan())
            self._scans.publish(scan)

    def publish_pictures(self, stamp: Any, selected: str) -> None:
        """A side camera streams only while it is selected, as on a robot short of bandwidth."""
        for name in {"front", selected} & set(self._cameras):
            header = Header(stamp=stamp, frame_id=f"{name}_camera_optical")
            if name == "front":
                self._infos.publish(_info_message(self._spec.camera, header))
            self._cameras[name].publish(image_message(self._sensors.frame(name), header))
        if self._depths and self._depths.get_subscription_count():
            header, depths_m = (
                Header(stamp=stamp, frame_id="depth_camera_optical"),
                self._sensors.depth(),
            )
            height, width = depths_m.shape
            image = Image(
                header=header, height=height, width=width, encoding="32FC1", step=4 * width
            )
            image.data = array.array("B", depths_m.tobytes())
            self._depth_infos.publish(_info_message(self._spec.depth, header))
            self._depths.publish(image)
