"""Checks of the tf tree, and of what each range sensor shows once it is placed."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from wary.errors import BadInputError
from wary.nodes.doctor import Finding
from wary.nodes.doctor._topics import TopicCheck
from wary.profile import Profile
from wary.records.from_ros import lens_of, seconds
from wary.records.ranges import mount_of, reading_of
from wary.world.frames import Transform
from wary.world.model import RANGE_SENSORS
from wary.world.sweeps import BINS, DIRECTIONS, Body

_AHEAD_RAD, _TOUCHING_M = math.radians(20), 0.05


def _site(topics: TopicCheck, profile: Profile, odometry: Any) -> Finding:
    site, frame = profile.route.frame, odometry.header.frame_id
    if topics.tf.pose_of(frame, site, seconds(odometry.header.stamp)):
        return Finding("tf", f"it places '{frame}' in '{site}'")
    if topics.tf.tree_of(frame, site):
        return Finding(
            "tf", f"its '{frame}' in '{site}' is old", "check the localiser, and the clocks"
        )
    remedy = "start the localiser and give it a first pose, or correct route.frame and topics.tf"
    return Finding("tf", f"it does not place '{frame}' in '{site}'", remedy)


def _mount(
    topics: TopicCheck, profile: Profile, sensor: str, header: Any, base: str
) -> tuple[Transform, str]:
    section = "depth" if sensor == "depth" else "lidar"
    tree = topics.tf.tree_of(header.frame_id, base)
    mount = mount_of(sensor, tree, (header.frame_id, base), seconds(header.stamp), profile)
    by_profile = f"the profile's `{section}` section, as tf has no '{header.frame_id}' on '{base}'"
    return mount, "tf" if tree else by_profile


def _range(topics: TopicCheck, profile: Profile, sensor: str, message: Any, base: str) -> Finding:
    name, info = RANGE_SENSORS[sensor], topics.last("topics.depth_info")
    body = Body.of(profile.executor)
    try:
        mount, by = _mount(topics, profile, sensor, message.header, base)
        lens = info and lens_of(info, profile.topics.depth)
        sweep = reading_of(sensor, message, lens, profile).sweep(mount, body)
    except BadInputError as error:
        return Finding(name, f"it {error}", "check its driver, and tf")
    if sweep is None:
        return Finding(name, "it holds too few valid readings", "check the driver's limits")
    sees = sweep.far_m > sweep.near_m
    text = f"placed by {by}, {mount[2, 3]:.2f} m up; it sees {360 * sees.sum() / BINS:.0f} degrees"
    if not sees[DIRECTIONS[:, 0] > math.cos(_AHEAD_RAD)].any():
        return Finding(name, f"{text}, but nothing ahead", "check its mount and its view")
    nearest_m = float(body.gaps_m(sweep.returns).min(initial=np.inf))
    if nearest_m < _TOUCHING_M:
        remedy = "if that is the robot itself, widen executor.outline_m"
        return Finding(name, f"{text}, and something right at the robot", remedy)
    return Finding(
        name, text + f"; the nearest thing is {nearest_m:.1f} m off" * (nearest_m < np.inf)
    )


def check_frames(topics: TopicCheck, profile: Profile) -> Iterator[Finding]:
    odometry = topics.last("topics.odometry")
    base = (odometry and odometry.child_frame_id) or "base_link"
    if odometry and profile.route.frame:
        yield _site(topics, profile, odometry)
    for sensor in RANGE_SENSORS:
        if message := topics.last(f"topics.{sensor}"):
            yield _range(topics, profile, sensor, message, base)
