"""A stand-in for carla-ros-bridge and its spawner, as a process: NAMESPACE MAP OBJECTS PICTURES.

It has the bridge's topics, types, QoS, signs and lock step, and Fast DDS's own small segment of
shared memory. Its cameras paste vehicles and a green light onto one picture. A spawned vehicle
drives if it has the attributes `standin.speed_mps` and `standin.drives_m`.
"""

import array
import json
import math
import os
import sys
import tempfile
import time
from pathlib import Path

import carla
import cv2
import numpy as np
import rclpy
from carla_msgs import msg, srv
from derived_object_msgs.msg import Object, ObjectArray
from geometry_msgs.msg import Pose as PoseMessage
from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import Odometry
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image, PointCloud2, PointField
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from standins.bicycle import AXLE_BEHIND_M, LOCK_RAD, Bicycle
from standins.town import Actor, Town, pose_on
from wary.nodes.to_ros import pose_message, stamp_of
from wary.records.from_ros import ground_pose

STEP_S, WAIT_S, VEHICLE_ID = 0.05, 1.0, 7
LATCHED = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
LOOPBACK = """<profiles xmlns="http://www.eprosima.com"><transport_descriptors>
<transport_descriptor><transport_id>shm</transport_id><type>SHM</type></transport_descriptor>
<transport_descriptor><transport_id>udp</transport_id><type>UDPv4</type>
<maxInitialPeersRange>32</maxInitialPeersRange>
<interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList></transport_descriptor>
</transport_descriptors><participant profile_name="bridge" is_default_profile="true"><rtps>
<useBuiltinTransports>false</useBuiltinTransports>
<userTransports><transport_id>shm</transport_id><transport_id>udp</transport_id></userTransports>
<builtin><metatrafficUnicastLocatorList><locator><udpv4/></locator></metatrafficUnicastLocatorList>
<initialPeersList><locator><udpv4><address>127.0.0.1</address></udpv4></locator></initialPeersList>
</builtin></rtps></participant></profiles>"""


def paste(picture, sprite, seen, width_m, heights_m, camera):
    """`seen` is how far ahead of the camera it is, and how far to the left."""
    focal_px = camera["image_size_x"] / 2 / math.tan(math.radians(camera["fov"]) / 2)
    if 2 < seen[0] < 60:
        scale, (rows, columns) = focal_px / seen[0], sprite.shape[:2]
        left_px = picture.shape[1] / 2 - (seen[1] + width_m / 2) * scale
        top_px = len(picture) / 2 - (heights_m[1] - camera["spawn_point"]["z"]) * scale
        sizes = width_m * scale / columns, (heights_m[1] - heights_m[0]) * scale / rows
        small = cv2.resize(sprite, None, fx=sizes[0], fy=sizes[1], interpolation=cv2.INTER_AREA)
        shift = np.array([[1.0, 0, round(left_px)], [0, 1, round(top_px)]])
        cv2.warpAffine(
            small, shift, picture.shape[1::-1], picture, borderMode=cv2.BORDER_TRANSPARENT
        )


class Bridge:
    def __init__(self, node, opendrive, objects, pictures):
        town_map = carla.Map("map", opendrive)
        self.node, self.ticks, self.is_commanded = node, 0, False
        self.town = Town(town_map, pose_on(town_map.generate_waypoints(50)[0]))
        self.lights = [own.transform.location for own in town_map.get_all_landmarks()]
        self.control, self.role = msg.CarlaEgoVehicleControl(), objects["objects"][1]["id"]
        self.pictures = {
            own.stem: cv2.cvtColor(cv2.imread(str(own)), cv2.COLOR_BGR2BGRA)
            for own in pictures.iterdir()
        }
        kinds = {"/clock": Clock, "odometry": Odometry, "objects": ObjectArray, "/tf": TFMessage}
        self.out = {topic: node.create_publisher(kind, topic, 10) for topic, kind in kinds.items()}
        self.sensors = {}
        for number, sensor in enumerate(objects["objects"][1]["sensors"]):
            self.attach(number + 100, sensor)
        wheels = [
            msg.CarlaEgoVehicleInfoWheel(max_steer_angle=a) for a in (LOCK_RAD, LOCK_RAD, 0.0, 0.0)
        ]
        for topic, message in {
            "vehicle_info": msg.CarlaEgoVehicleInfo(id=VEHICLE_ID, wheels=wheels),
            "/carla/world_info": msg.CarlaWorldInfo(map_name="Town", opendrive=opendrive),
            "/carla/traffic_lights/info": msg.CarlaTrafficLightInfoList(),
            "/carla/traffic_lights/status": msg.CarlaTrafficLightStatusList(),
        }.items():
            node.create_publisher(type(message), topic, LATCHED).publish(message)
        node.create_subscription(msg.CarlaEgoVehicleControl, "vehicle_control_cmd", self.drive, 10)
        node.create_subscription(PoseMessage, "control/set_transform", self.teleport, 10)
        node.create_subscription(PoseMessage, "rgb_front/control/set_transform", self.mount, 10)
        node.create_subscription(msg.CarlaWeatherParameters, "/carla/weather_control", id, 10)
        node.create_service(srv.SpawnObject, "/carla/spawn_object", self.spawn)
        node.create_service(srv.DestroyObject, "/carla/destroy_object", self.destroy)

    def attach(self, number, sensor):
        if sensor["type"].startswith("sensor.camera"):
            self.sensors[number] = (
                sensor,
                self.node.create_publisher(Image, f"{sensor['id']}/image", 10),
            )
        elif sensor["type"].startswith("sensor.lidar"):
            self.sensors[number] = sensor, self.node.create_publisher(PointCloud2, sensor["id"], 10)

    def drive(self, control):
        assert not any([control.reverse, control.hand_brake, control.manual_gear_shift])
        self.control, self.is_commanded = control, True

    def teleport(self, pose):
        self.town.vehicle = Bicycle(ground_pose(pose).then(-AXLE_BEHIND_M, 0.0))

    def mount(self, pose):
        assert (round(pose.position.x, 3), pose.position.z) == (2.0, 2.0)

    def spawn(self, request, reply):
        reply.id = 1000 + self.ticks * 10 + len(self.town.actors) + len(self.sensors)
        given = {own.key.removeprefix("standin."): float(own.value) for own in request.attributes}
        if request.type.startswith("sensor"):
            assert request.attach_to == VEHICLE_ID
            place = {"x": request.transform.position.x, "z": request.transform.position.z}
            self.attach(
                reply.id, {"type": request.type, "id": request.id, "spawn_point": place} | given
            )
        else:
            kind = request.type.partition(".")[0]
            self.town.actors[reply.id] = Actor(kind, ground_pose(request.transform), **given)
        return reply

    def destroy(self, request, reply):
        reply.success = bool(self.town.actors.pop(request.id, None) or self.sensors.pop(request.id))
        return reply

    def image(self, camera, header):
        width, height = int(camera["image_size_x"]), int(camera["image_size_y"])
        pixels, at = cv2.resize(self.pictures["street"], (width, height)), camera["spawn_point"]
        eye = self.town.vehicle.centre.then(at["x"], 0, math.radians(at.get("yaw", 0)))
        for light in self.lights:
            paste(
                pixels,
                self.pictures["green"],
                eye.sees(light.x, -light.y),
                0.45,
                (2.4, 3.4),
                camera,
            )
        vehicles = (own.pose for own in self.town.actors.values() if own.kind == "vehicle")
        for ahead_m, left_m in sorted(
            (eye.sees(own.x_m, own.y_m) for own in vehicles), reverse=True
        ):
            paste(pixels, self.pictures["car"], (ahead_m - 2.3, left_m), 1.9, (0, 1.5), camera)
        pixels[0, 0, 0] = self.ticks % 251
        if "semantic" in camera["type"]:
            pixels[:] = 0
            pixels[20:60, 30:45, :3] = (60, 20, 220)
        image = Image(header=header, height=height, width=width, encoding="bgra8", step=4 * width)
        image.data = array.array("B", pixels.tobytes())
        return image

    def cloud(self, lidar, header):
        points = np.pad(self.town.cloud(lidar, STEP_S), ((0, 0), (0, 1))).astype("<f4")
        names = enumerate(["x", "y", "z", "intensity"])
        fields = [PointField(name=name, offset=4 * at, datatype=7, count=1) for at, name in names]
        cloud = PointCloud2(
            header=header, height=1, width=len(points), fields=fields, point_step=16
        )
        cloud.row_step, cloud.data = points.nbytes, array.array("B", points.tobytes())
        return cloud

    def sense(self, sensor, publisher, stamp):
        """With a sensor_tick, a frame can come a step late. The bridge waits, and drops it."""
        if sensor.get("sensor_tick"):
            time.sleep(WAIT_S)
            return
        header = Header(stamp=stamp, frame_id=f"{self.role}/{sensor['id']}")
        link = TransformStamped(
            header=Header(stamp=stamp, frame_id=self.role), child_frame_id=header.frame_id
        )
        link.transform.translation.x = float(sensor["spawn_point"]["x"])
        link.transform.translation.z = float(sensor["spawn_point"]["z"])
        if publisher.get_subscription_count():
            self.out["/tf"].publish(TFMessage(transforms=[link]))
            publisher.publish(
                (self.cloud if "lidar" in sensor["type"] else self.image)(sensor, header)
            )

    def tick(self):
        self.town.step(self.control, STEP_S)
        self.ticks, self.is_commanded = self.ticks + 1, False
        header = Header(stamp=stamp_of(100 + self.ticks * STEP_S), frame_id="map")
        self.out["/clock"].publish(Clock(clock=header.stamp))
        odometry = Odometry(header=header, child_frame_id=self.role)
        odometry.pose.pose = pose_message(self.town.vehicle.centre)
        odometry.twist.twist.linear.x = self.town.vehicle.speed_mps
        self.out["odometry"].publish(odometry)
        objects = [
            Object(
                id=number,
                pose=pose_message(own.pose),
                classification=4 if own.kind == "walker" else 6,
            )
            for number, own in self.town.actors.items()
        ]
        self.out["objects"].publish(ObjectArray(header=header, objects=objects))
        for sensor, publisher in self.sensors.values():
            self.sense(sensor, publisher, header.stamp)


def main(namespace, town, objects, pictures):
    with tempfile.NamedTemporaryFile("w", suffix=".xml") as profile:
        print(LOOPBACK, file=profile, flush=True)
        os.environ["FASTRTPS_DEFAULT_PROFILES_FILE"] = profile.name
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        node, executor = rclpy.create_node("bridge", namespace=namespace), SingleThreadedExecutor()
    executor.add_node(node)
    bridge = Bridge(
        node, Path(town).read_text(), json.loads(Path(objects).read_text()), Path(pictures)
    )
    while True:
        began_s = time.monotonic()
        bridge.tick()
        # As with synchronous_mode_wait_for_vehicle_control_command, on a server that is not fast.
        while time.monotonic() - began_s < (STEP_S if bridge.is_commanded else WAIT_S):
            executor.spin_once(timeout_sec=0.01)
        for _ in range(4):
            executor.spin_once(timeout_sec=0)


if __name__ == "__main__":
    main(*sys.argv[1:])
