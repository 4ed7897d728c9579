"""Records a route from the odometry while the operator drives. It commands nothing."""

import os
import select
import time
from pathlib import Path
from typing import Any

from nav_msgs.msg import Odometry
from sensor_msgs.msg import Joy

from wary._files import replacing
from wary._messages import pose_of
from wary._signals import note_endings
from wary.errors import BadInputError, UnavailableError
from wary.motion._lesson import Lesson
from wary.motion._route_file import read_route, write_route
from wary.nodes._node import SENSOR
from wary.operating._operator import Operator
from wary.profile import Profile

_HOW = (
    "Drive the route. Press Enter, or the joystick's button, at each hold line and again "
    "beyond its junction. Ctrl-C or Ctrl-D saves it."
)


def teach(operator: Operator, profile: Profile, file: Path, button: int, wait_s: float) -> None:
    paths = list(read_route(file).paths) if os.path.exists(file) else []
    with replacing(probe := file.with_name(f".{file.name}.probe")) as scratch:
        scratch.touch()  # A folder that cannot be written has to show before the drive.
    probe.unlink()
    lesson, was_pressed = Lesson(), False

    def on_odometry(odometry: Any) -> None:
        lesson.hear(pose_of(odometry).then(-profile.executor.axle_behind_m, 0.0))

    def on_joy(joy: Any) -> None:
        nonlocal was_pressed
        is_pressed = any(joy.buttons[button : button + 1])
        if is_pressed and not was_pressed:
            print(lesson.mark(), flush=True)
        was_pressed = is_pressed

    operator.node.create_subscription(Odometry, profile.topics.odometry, on_odometry, SENSOR)
    if profile.topics.joy:
        operator.node.create_subscription(Joy, profile.topics.joy, on_joy, SENSOR)
    deadline_s = time.monotonic() + wait_s
    while not lesson.points:
        if time.monotonic() > deadline_s:
            topic = operator.node.resolve_topic_name(profile.topics.odometry)
            raise UnavailableError(f"no odometry comes on {topic}")
        operator.spin(0.05)
    signals = note_endings()
    print(_HOW, flush=True)
    while not signals:
        operator.spin(0.02)
        if select.select([0], [], [], 0)[0]:
            if not (typed := os.read(0, 1024)):
                break
            if b"\n" in typed:
                print(lesson.mark(), flush=True)
    if (path := lesson.path()) is None:
        raise BadInputError(f"the robot has not driven forward, so {file} is as it was")
    write_route(file, [*paths, path])
    print(f"Path {len(paths) + 1} is in {file}; its hold lines: {len(path.junctions)}.")
