"""wary bench speed, faults and carla: the benchmarks that run the whole stack over ROS."""

import argparse

from wary.cli import _options as options
from wary.support.optional import require_ros
from wary.support.signals import end_as_on_ctrl_c


def add_to(kinds: options.Commands) -> None:
    speed = options.subcommand(kinds, "speed", "time wary beside the stock pipeline", _speed)
    options.add_value(speed, "--frames", 20, "and hazards and stops")
    options.add_value(speed, "--minutes", 0.0, "keep the stack driving this long")
    speed.add_argument("--server", default="", metavar="URL", help="also time the model there")
    faults = options.subcommand(kinds, "faults", "break the stack while the robot moves", _faults)
    options.add_value(faults, "--rounds", 2, "of all kinds")
    faults.add_argument(
        "--only",
        type=lambda text: text.split(","),
        default=[],
        metavar="KIND,...",
        help="such as base_killed,image_black",
    )
    carla = options.subcommand(
        kinds, "carla", "drive seeded episodes, with `wary up carla`", _carla
    )
    options.add_value(carla, "--episodes", 20)
    for parser in (faults, carla):
        options.add_value(parser, "--seed", 0)
    for parser in (speed, faults, carla):
        parser.add_argument("--json", action="store_true", help="print a JSON line")
        options.add_profile(parser, default="carla" if parser is carla else "sim")


def _prepare(arguments: argparse.Namespace) -> None:
    from wary.nodes.preflight import check_before_start

    require_ros()
    check_before_start(options.profile_of(arguments))
    end_as_on_ctrl_c()


def _speed(arguments: argparse.Namespace) -> int:
    _prepare(arguments)
    from wary.bench.speed.bench import bench_speed

    overrides = options.overrides_of(arguments)
    summary = bench_speed(
        arguments.profile, overrides, arguments.frames, arguments.minutes, arguments.server
    )
    return options.print_summary(summary, arguments.json)


def _faults(arguments: argparse.Namespace) -> int:
    _prepare(arguments)
    from wary.bench.faults.bench import bench_faults

    overrides = options.overrides_of(arguments)
    summary = bench_faults(
        arguments.profile, overrides, arguments.rounds, arguments.seed, arguments.only
    )
    options.print_summary(summary, arguments.json)
    return options.FAILED if summary["missed"] or summary["not_injected"] else options.DONE


def _carla(arguments: argparse.Namespace) -> int:
    _prepare(arguments)
    from wary.bench.carla import bench_carla

    summary = bench_carla(options.profile_of(arguments), arguments.episodes, arguments.seed)
    return options.print_summary(summary, arguments.json)
