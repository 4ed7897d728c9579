"""A stand-in for carla-ros-bridge, as a process: NAMESPACE MAP FRAME X Y YAW.

It has the bridge's topics, types, QoS and signs. Its cameras show one picture, with a little noise.
"""

import array
import math
import sys
from pathlib import Path

import numpy as np
from bicycle import AXLE_BEHIND_M, LOCK_RAD, Bicycle
from carla_msgs import msg, srv
from derived_object_msgs.msg import Object, ObjectArray
from geometry_msgs.msg import Pose as PoseMessage
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from wary.geometry import Pose
from wary.nodes.node import LATCHED
from wary.nodes.operating.operator import Operator
from wary.nodes.to_ros import stamp_of
from wary.profile import load_profile
from wary.records.from_ros import ground_pose
from wary.support.images import read_image

STEP_S = 0.05


class Bridge:
    def __init__(self, node, town, frame, start):
        self.vehicle, self.ticks, self.actors = Bicycle(start), 0, {}
        self.control = msg.CarlaEgoVehicleControl()
        self.pixels = np.dstack([frame[..., ::-1], np.full(frame.shape[:2], 255, np.uint8)])
        self.semantic = np.zeros_like(self.pixels)
        self.semantic[20:60, 30:45, :3] = (60, 20, 220)
        kinds = {"/clock": Clock, "odometry": Odometry, "objects": ObjectArray}
        kinds |= {f"{name}/image": Image for name in ("rgb_front", "semantic_front")}
        kinds["standin/control"] = Twist
        self.out = {topic: node.create_publisher(kind, topic, 10) for topic, kind in kinds.items()}
        wheels = [
            msg.CarlaEgoVehicleInfoWheel(max_steer_angle=a) for a in (LOCK_RAD, LOCK_RAD, 0.0, 0.0)
        ]
        for topic, message in {
            "vehicle_info": msg.CarlaEgoVehicleInfo(wheels=wheels),
            "/carla/world_info": msg.CarlaWorldInfo(map_name=town.stem, opendrive=town.read_text()),
            "/carla/traffic_lights/info": msg.CarlaTrafficLightInfoList(),
            "/carla/traffic_lights/status": msg.CarlaTrafficLightStatusList(),
        }.items():
            node.create_publisher(type(message), topic, LATCHED).publish(message)
        node.create_subscription(msg.CarlaEgoVehicleControl, "vehicle_control_cmd", self.drive, 10)
        node.create_subscription(PoseMessage, "control/set_transform", self.teleport, 10)
        node.create_subscription(PoseMessage, "rgb_front/control/set_transform", self.mount, 10)
        node.create_subscription(msg.CarlaWeatherParameters, "/carla/weather_control", print, 10)
        node.create_service(srv.SpawnObject, "/carla/spawn_object", self.spawn)
        node.create_service(srv.DestroyObject, "/carla/destroy_object", self.destroy)
        node.create_timer(STEP_S, self.tick)

    def drive(self, control):
        assert not any([control.reverse, control.hand_brake, control.manual_gear_shift])
        self.control = control
        echo = Twist()  # For a test that has no carla_msgs.
        echo.linear.x, echo.linear.y = control.throttle, control.brake
        self.out["standin/control"].publish(echo)

    def teleport(self, pose):
        self.vehicle = Bicycle(ground_pose(pose).then(-AXLE_BEHIND_M, 0.0))

    def mount(self, pose):
        assert (round(pose.position.x, 3), pose.position.z) == (2.0, 2.0)

    def spawn(self, request, reply):
        reply.id = self.ticks * 10 + len(self.actors)
        kind = 4 if request.type.startswith("walker") else 6
        self.actors[reply.id] = Object(id=reply.id, pose=request.transform, classification=kind)
        return reply

    def destroy(self, request, reply):
        reply.success = bool(self.actors.pop(request.id))
        return reply

    def tick(self):
        self.vehicle.step(self.control, STEP_S)
        self.ticks += 1
        header = Header(stamp=stamp_of(100 + self.ticks * STEP_S), frame_id="map")
        odometry, centre = Odometry(header=header), self.vehicle.centre
        pose = odometry.pose.pose
        pose.position.x, pose.position.y = centre.x_m, centre.y_m
        pose.orientation.z, pose.orientation.w = (
            math.sin(centre.yaw_rad / 2),
            math.cos(centre.yaw_rad / 2),
        )
        odometry.twist.twist.linear.x = self.vehicle.speed_mps
        self.out["/clock"].publish(Clock(clock=header.stamp))
        self.out["odometry"].publish(odometry)
        self.out["objects"].publish(ObjectArray(header=header, objects=list(self.actors.values())))
        if self.ticks % 3 == 0:
            self.pixels[0, 0, 0] = self.ticks % 251
            for name, pixels in (("rgb_front", self.pixels), ("semantic_front", self.semantic)):
                height, width = pixels.shape[:2]
                image = Image(
                    header=header, height=height, width=width, encoding="bgra8", step=4 * width
                )
                image.data = array.array("B", pixels.tobytes())
                self.out[f"{name}/image"].publish(image)


if __name__ == "__main__":
    namespace, town, frame, *start = sys.argv[1:]
    operator = Operator(load_profile("default", {"network.namespace": namespace}).network, 0, True)
    Bridge(operator.node, Path(town), read_image(Path(frame)), Pose(*map(float, start)))
    while True:
        operator.spin(0.1)
