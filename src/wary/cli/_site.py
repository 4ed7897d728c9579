"""wary init, mark and layout: fitting wary to a robot and its site."""

import argparse
import logging
import math
import os
from contextlib import closing
from pathlib import Path

from wary.cli import _options as options
from wary.errors import BadInputError
from wary.support.optional import require_ros

_log = logging.getLogger(__name__)


def add_to(commands: options.Commands) -> None:
    init = options.subcommand(commands, "init", "write a first profile for a running robot", _init)
    options.add_value(init, "--out", Path("robot.yaml"))
    init.add_argument("--namespace", help="the robot's, if there are several")
    options.add_value(init, "--listen", 3.0, metavar="SECONDS")
    options.add_profile(init, default="robot", with_domain=False)
    mark = options.subcommand(commands, "mark", "note a place or a hold line in its file", _mark)
    mark.add_argument("name", nargs="+", help="such as: mail room")
    mark.add_argument("--rviz", action="store_true", help="at the next arrow, not at the robot")
    mark.add_argument("--line", action="store_true", help="a hold line, crossed the way it faces")
    mark.add_argument("--signal", help="the landmark that rules that line")
    mark.add_argument("--width", type=float, metavar="METRES", help="of that line (default: 4)")
    mark.add_argument(
        "--length", type=float, metavar="METRES", help="of its crossing (default: 10)"
    )
    options.add_value(mark, "--wait", 10.0, "how long to look for the robot", metavar="SECONDS")
    options.add_profile(mark)
    layout = options.subcommand(commands, "layout", "print a profile's Foxglove layout", _layout)
    options.add_profile(layout, positional=True, with_domain=False)


def _init(arguments: argparse.Namespace) -> int:
    from wary.support.files import check_writable, replacing

    if os.path.exists(out := arguments.out):
        raise BadInputError(f"{out}: it exists already; name another with --out")
    check_writable(out.parent)
    profile = options.profile_of(arguments)
    require_ros()
    from wary.nodes.operating.first_profile import first_profile
    from wary.nodes.operating.operator import Operator

    namespace = arguments.namespace or profile.network.namespace or None
    with closing(Operator(profile.network.model_copy(update={"namespace": ""}), 0)) as operator:
        text = first_profile(operator, namespace, arguments.listen)
    with replacing(out) as scratch:
        scratch.write_text(text, "utf-8")
    print(text, end="")
    _log.info("that is now in %s; read it, and then run `wary doctor %s`", out, out)
    return options.DONE


def _mark(arguments: argparse.Namespace) -> int:
    from wary.command import START
    from wary.domain import load_domain
    from wary.places import Line, Place, name_of, write_mark
    from wary.support.schema import identifier, validate

    profile, name = options.profile_of(arguments), name_of(" ".join(arguments.name))
    signals = load_domain(profile.domain).signal_landmarks()
    more = {"signal": arguments.signal and identifier(arguments.signal), "width_m": arguments.width}
    more["length_m"] = arguments.length
    more = {key: own for key, own in more.items() if own is not None}
    kind = Line if arguments.line or more else Place
    if not profile.mission.places:
        raise BadInputError("the profile has no mission.places; name a file there")
    if name in ("", START):
        raise BadInputError(f"the name '{name}' is taken")
    if more.get("signal", "") not in ("", *signals):
        raise BadInputError(f"--signal: '{arguments.signal}' is none of {', '.join(signals)}")
    validate(kind, {"x_m": 0, "y_m": 0, "yaw_deg": 0} | more, "the line")
    require_ros()
    from wary.nodes.operating.mark import Marker
    from wary.nodes.operating.operator import Operator

    with closing(Operator(profile.network, arguments.wait)) as operator:
        marker = Marker(operator, profile, arguments.wait)
        if arguments.rviz:
            _log.info("draw an arrow with the 2D Goal Pose tool of wary's layout")
        pose = marker.next_arrow() if arguments.rviz else marker.robots_pose()
    yaw_deg = math.degrees(math.remainder(pose.yaw_rad, math.tau))
    where = {"x_m": round(pose.x_m, 2), "y_m": round(pose.y_m, 2), "yaw_deg": round(yaw_deg, 1)}
    mark = validate(kind, where | more, "the pose")
    is_moved = write_mark(Path(profile.mission.places), name, mark, signals)
    said = ", ".join(f"{key}: {own:g}" for key, own in where.items())
    print(f'The {kind.__name__.lower()} "{name}" {"has moved to" if is_moved else "is at"} {said}.')
    return options.DONE


def _layout(arguments: argparse.Namespace) -> int:
    from wary.nodes.layouts import foxglove_layout

    print(foxglove_layout(options.profile_of(arguments)), end="")
    return options.DONE
