"""Records a route from the odometry while the operator drives. It commands nothing."""

import os
import select
import termios
from pathlib import Path
from typing import Any

from nav_msgs.msg import Odometry
from sensor_msgs.msg import Joy

from wary.errors import BadInputError, UnavailableError
from wary.motion.route_file import read_route, write_route
from wary.motion.route_recorder import RouteRecorder
from wary.nodes.node import SENSOR
from wary.nodes.operating.operator import Operator
from wary.profile import Profile
from wary.records.from_ros import pose_of
from wary.support.files import check_writable
from wary.support.signals import note_endings

_HOW = (
    "Drive the route. Press Enter, or the joystick's button, at each hold line and again "
    "beyond its junction. Ctrl-C or Ctrl-D saves it."
)


def teach(operator: Operator, profile: Profile, file: Path, button: int, wait_s: float) -> None:
    paths = list(read_route(file).paths) if os.path.exists(file) else []
    check_writable(file.parent)
    recorder, was_pressed = RouteRecorder(), False

    def on_odometry(odometry: Any) -> None:
        recorder.hear(pose_of(odometry).then(-profile.executor.axle_behind_m, 0.0))

    def on_joy(joy: Any) -> None:
        nonlocal was_pressed
        is_pressed = any(joy.buttons[button : button + 1])
        if is_pressed and not was_pressed:
            print(recorder.mark(), flush=True)
        was_pressed = is_pressed

    operator.node.create_subscription(Odometry, profile.topics.odometry, on_odometry, SENSOR)
    if profile.topics.joy:
        operator.node.create_subscription(Joy, profile.topics.joy, on_joy, SENSOR)
    if not operator.wait(wait_s, lambda: recorder.points):
        topic = operator.node.resolve_topic_name(profile.topics.odometry)
        raise UnavailableError(f"no odometry comes on {topic}")
    signals = note_endings()
    if os.isatty(0):
        termios.tcflush(0, termios.TCIFLUSH)  # An early Enter would swap lines and branches' ends.
    print(_HOW, flush=True)
    keyboard = [0]
    while not (signals or recorder.jump_m):
        operator.spin(0.02)
        if select.select(keyboard, [], [], 0)[0]:
            if b"\n" in (typed := os.read(0, 1024)):
                print(recorder.mark(), flush=True)
            elif not typed and (os.isatty(0) or recorder.path()):
                break
            elif not typed:
                keyboard = []  # There never was one; the joystick's button is left.
    if path := recorder.path():
        write_route(file, [*paths, path])
        print(f"Path {len(paths) + 1} is in {file}; its hold lines: {len(path.junctions)}.")
    if recorder.jump_m:
        raise BadInputError(f"the odometry has jumped {recorder.jump_m:.1f} m; the path ends there")
    if not path:
        raise BadInputError(f"the robot has not driven forward, so {file} is as it was")
