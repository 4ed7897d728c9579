"""wary refine: teach the planner from unlabelled frames."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from wary.cli import _options as options

if TYPE_CHECKING:
    from wary.refine import RefineOptions

_NUMBERS = {
    "samples": "verified plans to train on (800)",
    "epochs": "passes over them (2)",
    "batch": "plans in each step of each process (4)",
    "rank": "of the LoRA weights (8)",
    "learning_rate": "at its highest (0.001)",
    "checks": "held-out tasks that judge and calibrate the result (100)",
    "max_frames": "frames that perception looks at (2000)",
    "pictures": "of those, how many the planner is shown (300)",
    "seed": "(0)",
}


def add_to(commands: options.Commands) -> None:
    parser = options.subcommand(commands, "refine", "refine the planner, with no labels", _run)
    parser.add_argument(
        "sources", nargs="+", type=Path, metavar="FRAMES", help="folders, videos or bags"
    )
    options.add_value(parser, "--out", Path("wary-out", "refined"))
    parser.add_argument(
        "--no-filter", action="store_true", help="also learn from frames of a low perception score"
    )
    add_refine_options(parser)
    options.add_profile(parser)


def add_refine_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--method", choices=["supervised", "dpo"], help="default: supervised")
    parser.add_argument(
        "--trains",
        choices=["language", "connector", "encoder"],
        help="SmolVLM can also learn to see: each includes those before it (default: language)",
    )
    for name, meaning in _NUMBERS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", metavar="N", help=meaning)


def refine_options_of(arguments: argparse.Namespace, **more: object) -> "RefineOptions":
    from wary.refine import RefineOptions
    from wary.support.schema import validate

    given = {
        name: value
        for name in ("method", "trains", *_NUMBERS)
        if (value := getattr(arguments, name))
    }
    return validate(RefineOptions, more | given, "the options")


def _run(arguments: argparse.Namespace) -> int:
    from wary.refine import refine

    chosen = refine_options_of(arguments, filter_frames=not arguments.no_filter)
    result = refine(arguments.sources, options.profile_of(arguments), arguments.out, chosen)
    if result is None:
        return options.DONE
    print(
        f"With no shield, {result.after:.0%} of the plans for {result.checks} held-out tasks pass; "
        f"before, {result.before:.0%} did. {result.note}".strip()
    )
    if not result.written:
        return options.FAILED
    print(f"Wrote {', '.join(map(str, result.written))}.")
    print(f"Use it with --profile {arguments.out / 'profile.yaml'}.")
    return options.DONE
