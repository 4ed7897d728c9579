"""wary bench: the commands behind the figures in the docs."""

import argparse
from pathlib import Path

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
    for parser in (frames, detector):
        parser.add_argument("--json", action="store_true", help="print JSON lines")
        options.add_profile(parser)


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
