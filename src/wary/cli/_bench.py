"""wary bench: the commands behind the figures in the docs."""

import argparse
from pathlib import Path
from typing import Any

from wary.cli import _options as options


def add_to(commands: options.Commands) -> None:
    bench = options.subcommand(commands, "bench", "measure the stack")
    kinds = bench.add_subparsers(metavar="KIND", required=True)
    frames = options.subcommand(
        kinds, "frames", "decide on labelled frames, cross-validated by group", _frames
    )
    frames.add_argument("folder", type=Path, help="the COCO folder to score")
    frames.add_argument("others", type=Path, nargs="*", help="more folders, only to learn from")
    frames.add_argument("--command", action="append", required=True, help="may be given again")
    frames.add_argument(
        "--with-model", action="store_true", help="have the planner write every plan (slow)"
    )
    detector = options.subcommand(kinds, "detector", "time the detector on each runtime", _detector)
    detector.add_argument("folder", type=Path, help="a folder of images")
    sim = options.subcommand(kinds, "sim", "drive seeded episodes in the simulator", _sim)
    sim.add_argument("--episodes", type=int, default=60, help="default: %(default)s")
    sim.add_argument("--seed", type=int, default=0, help="each seed has episodes of its own")
    sim.add_argument(
        "--rows",
        type=lambda text: text.split(","),
        metavar="ROW,...",
        help="which of full, dds, one_camera and hard to run; the others take a share of the "
        "episodes (default: all four from 60 episodes up, else full)",
    )
    looks = options.subcommand(kinds, "looks", "look again on labelled frames", _looks)
    looks.add_argument("folder", type=Path, help="a COCO folder")
    looks.add_argument(
        "--views",
        choices=["own", "clips", "rig"],
        default="own",
        help="own: from `wary collect --looks`; clips: the next frames of a group are recaptures; "
        "rig: the nuScenes cameras of a sample are each other's side cameras",
    )
    for parser in (frames, detector, sim, looks):
        parser.add_argument("--json", action="store_true", help="print JSON lines")
        options.add_profile(parser, default="sim" if parser is sim else "default")


def _print(summary: dict[str, Any], as_json: bool) -> None:
    if as_json:
        options.print_json(summary)
    else:
        import yaml

        print(yaml.safe_dump(summary, sort_keys=False, default_flow_style=None, width=100), end="")


def _sim(arguments: argparse.Namespace) -> int:
    from wary.evaluation._sim import bench_sim

    overrides = options.overrides_of(arguments)
    summary = bench_sim(
        arguments.profile, overrides, arguments.episodes, arguments.seed, arguments.rows
    )
    _print(summary, arguments.json)
    return options.DONE


def _looks(arguments: argparse.Namespace) -> int:
    from wary.evaluation._looks import bench_looks

    profile = options.profile_of(arguments)
    _print(bench_looks(arguments.folder, arguments.views, profile), arguments.json)
    return options.DONE


def _frames(arguments: argparse.Namespace) -> int:
    from wary.evaluation._frames import bench_frames

    profile = options.profile_of(arguments)
    for summary in bench_frames(
        arguments.folder, arguments.others, profile, arguments.command, arguments.with_model
    ):
        if arguments.json:
            options.print_json(summary)
            continue
        print(summary.pop("command"))
        for name, rate in summary.items():
            line = f"  {name.replace('_', ' '):32}{rate['count']:5} of{rate['frames']:5}"
            if rate["frames"]:
                low, high = rate["interval"]
                line += f"{rate['rate']:8.1%}  ({low:.1%} to {high:.1%}, {rate['groups']} groups)"
            print(line)
    return options.DONE


def _detector(arguments: argparse.Namespace) -> int:
    from wary.evaluation._detector import bench_detector

    for row in bench_detector(arguments.folder, options.profile_of(arguments)):
        if arguments.json:
            options.print_json(row)
        else:
            print("{runtime:10}{precision:6}{median_ms:6.0f} ms{speed_up:6.2f}x".format(**row))
    return options.DONE
