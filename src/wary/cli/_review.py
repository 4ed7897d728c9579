"""wary review: how the robot would have done on a recorded drive."""

import argparse
import os
from pathlib import Path

from wary.cli import _options as options
from wary.errors import BadInputError


def add_to(commands: options.Commands) -> None:
    parser = options.subcommand(commands, "review", "judge a recorded drive, with no ROS", _review)
    parser.add_argument("drive", type=Path, metavar="SOURCE", help="a folder, video, bag or record")
    options.add_value(parser, "--out", Path("wary-out", "review"))
    parser.add_argument("--command", default="", help="whose rules apply (default: straight on)")
    parser.add_argument("--labels", type=Path, help="of its frames, for the error rates")
    parser.add_argument("--topic", help="the camera's, in a bag that has several")
    options.add_value(parser, "--rate", 0.0, "judge at most so many frames a second; 0: all", "HZ")
    options.add_value(parser, "--picks", 100, "the most frames in each set to label", "N")
    options.add_value(parser, "--stretch", 20.0, "the length of a group of them", "SECONDS")
    parser.add_argument("--json", action="store_true", help="print a JSON line")
    options.add_profile(parser, default=None)


def _review(arguments: argparse.Namespace) -> int:
    from wary.profile import load_profile, with_overrides
    from wary.records.manifest import MANIFEST, record_folders
    from wary.records.record import Record
    from wary.review import ReviewOptions, review
    from wary.support.bags import is_bag

    drive = arguments.drive
    if arguments.topic and os.path.exists(drive) and not (is_bag(drive) or record_folders(drive)):
        raise BadInputError(f"--topic chooses among a bag's cameras, and {drive} is no bag")
    overrides = options.overrides_of(arguments)
    overrides |= {"camera.bag_topic": arguments.topic} if arguments.topic else {}
    if not arguments.profile and os.path.exists(drive / MANIFEST):
        profile = with_overrides(Record(drive).profile(), {"camera.bag_topic": ""} | overrides)
    else:
        profile = load_profile(arguments.profile or "default", overrides)
    given = arguments.command, arguments.labels, arguments.rate, arguments.picks, arguments.stretch
    summary = review(drive, arguments.out, profile, ReviewOptions(*given))
    return options.print_summary(summary, arguments.json)
