"""wary bench: the commands behind the figures in the docs."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wary.cli import _bench_stack
from wary.cli import _options as options
from wary.cli._refine import add_refine_options, refine_options_of
from wary.errors import BadInputError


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
    seeing = options.subcommand(kinds, "seeing", "try perception on fresh frames", _seeing)
    seeing.add_argument("folders", type=Path, nargs="+", help="COCO folders")
    options.add_value(seeing, "--out", Path("wary-out", "seeing.html"), "for the score's plot")
    detector = options.subcommand(kinds, "detector", "time the detector on each runtime", _detector)
    detector.add_argument("folder", type=Path, help="a folder of images")
    sim = options.subcommand(kinds, "sim", "drive seeded episodes in the simulator", _sim)
    options.add_value(sim, "--episodes", 60)
    options.add_value(sim, "--seed", 0, "each seed has episodes of its own")
    either = sim.add_mutually_exclusive_group()
    either.add_argument(
        "--rows",
        type=lambda text: text.split(","),
        metavar="ROW,...",
        help="which of full, camera, slow, named, dds, one_camera, hard and skills to run "
        "(default: all but skills from 60 episodes up, else full)",
    )
    either.add_argument(
        "--scenario",
        dest="scenarios",
        action="append",
        metavar="FILE",
        help="drive this file or shipped scenario, and no seeded ones; may be given again",
    )
    sim.add_argument("--trace", type=Path, metavar="DIR", help="write each episode's ground truth")
    sim.add_argument(
        "--latency",
        type=float,
        metavar="SECONDS",
        help="count each scene as taking this long, except over DDS (default: as long as it does)",
    )
    looks = options.subcommand(kinds, "looks", "look again on labelled frames", _looks)
    looks.add_argument("folder", type=Path, help="a COCO folder")
    looks.add_argument(
        "--views",
        choices=["own", "clips", "rig", "zoom"],
        default="own",
        help="own: from `wary collect --looks`; clips: the next frames of a group are recaptures; "
        "rig: the nuScenes cameras of a sample are each other's side cameras; zoom: none",
    )
    clarify = options.subcommand(kinds, "clarify", "when and what to ask, on MM-IGLU", _clarify)
    clarify.add_argument(
        "folder", type=Path, help="with train.jsonl, the split and question_bank.csv"
    )
    clarify.add_argument("--split", default="dev", help="default: %(default)s")
    clarify.add_argument(
        "--generator", help="a text or multimodal model from `wary train clarifier`"
    )
    clarify.add_argument("--slip", help="the share of ambiguous commands that may go unasked")
    gate = options.subcommand(kinds, "gate", "try the gate on fresh labelled scenes", _gate)
    gate.add_argument("folder", type=Path, help="a COCO folder")
    planner = options.subcommand(
        kinds, "planner", "the unshielded planner, on the groups that refining holds out", _planner
    )
    planner.add_argument("folders", type=Path, nargs="+", help="COCO folders")
    options.add_value(planner, "--plans", 100, "for each folder")
    paper = options.subcommand(kinds, "paper", "the paper's Table 2 and Figures 6 and 7", _paper)
    paper.add_argument("folder", type=Path, help="a COCO folder, which is split by group")
    paper.add_argument("photographs", type=Path, nargs="*", help="COCO folders, only to test on")
    paper.add_argument("--prompt", choices=["paper", "ours"], help="default: both")
    paper.add_argument(
        "--learn-from",
        type=Path,
        action="append",
        default=[],
        metavar="FOLDER",
        help="only to learn from",
    )
    paper.add_argument(
        "--pipeline",
        action="append",
        choices=["raw", "raw_active_sensing", "refined_unfiltered", "refined", "profile"],
        help="may be given again; profile tests its adapter as it is (default: all others)",
    )
    options.add_value(paper, "--tests", 50, "scenes to test on")
    options.add_value(paper, "--plans", 40, "for the FMDP score")
    options.add_value(paper, "--seeds", 3)
    options.add_value(paper, "--out", Path("wary-out", "paper"))
    add_refine_options(paper)
    words = options.subcommand(kinds, "commands", "how people's commands are read", _commands)
    words.add_argument("file", type=Path, help="JSON lines; docs/commands.md gives the keys")
    options.add_value(words, "--every", 1, "take only each such speaker, in sorted order")
    options.add_value(words, "--first", 0, "counting from this one")
    readings = options.subcommand(
        kinds, "readings", "the model's readings of words that the parser lacks", _readings
    )
    readings.add_argument("files", type=Path, nargs="+", help="JSON lines; see docs/asking.md")
    readings.add_argument(
        "--labels", type=Path, action="append", default=[], help="readings by digest"
    )
    opinion = options.subcommand(
        kinds, "opinion", "what a second opinion catches and costs", _opinion
    )
    opinion.add_argument("folders", type=Path, nargs="+", help="COCO folders")
    options.add_value(opinion, "--plans", 100, "safe ones, for each folder")
    for parser in (readings, opinion):
        parser.add_argument("--all", action="store_true", help="not only the held-out groups")
    targets = options.subcommand(kinds, "targets", "pick one of several like things", _targets)
    options.add_value(targets, "--scenes", 400, "half calibrate, and half test")
    options.add_value(targets, "--seed", 0)
    for parser in (
        frames, seeing, detector, sim, looks, clarify, gate, planner, paper, words, targets,
        readings, opinion,
    ):  # fmt: skip
        parser.add_argument("--json", action="store_true", help="print JSON lines")
        options.add_profile(parser, default="sim" if parser in (sim, targets) else "default")
    tick = options.subcommand(kinds, "tick", "time the world and the supervisor in a crowd", _tick)
    tick.add_argument("--json", action="store_true", help="print JSON lines")
    _bench_stack.add_to(kinds)


def _sim(arguments: argparse.Namespace) -> int:
    from wary.bench.sim import bench_scenarios, bench_sim
    from wary.support.files import check_writable

    stack, timing = (
        (arguments.profile, options.overrides_of(arguments)),
        (arguments.latency, arguments.trace),
    )
    if arguments.trace:
        check_writable(arguments.trace)
    if arguments.scenarios:
        summary = bench_scenarios(*stack, arguments.scenarios, *timing)
    else:
        summary = bench_sim(*stack, arguments.episodes, arguments.seed, arguments.rows, *timing)
    return options.print_summary(summary, arguments.json)


def _clarify(arguments: argparse.Namespace) -> int:
    from wary.bench.clarify import bench_clarify

    summary = bench_clarify(arguments.folder, arguments.split, options.profile_of(arguments))
    return options.print_summary(summary, arguments.json)


def _commands(arguments: argparse.Namespace) -> int:
    from wary.bench.commands import bench_commands
    from wary.domain import load_domain

    domain = load_domain(options.profile_of(arguments).domain)
    summary = bench_commands(domain, arguments.file, arguments.every, arguments.first)
    return options.print_summary(summary, arguments.json)


def _readings(arguments: argparse.Namespace) -> int:
    from wary.bench.readings import bench_readings

    profile = options.profile_of(arguments)
    return _print(
        bench_readings(arguments.files, arguments.labels, profile, arguments.all), arguments
    )


def _opinion(arguments: argparse.Namespace) -> int:
    from wary.bench.opinion import bench_opinion

    profile = options.profile_of(arguments)
    return _print(
        bench_opinion(arguments.folders, profile, arguments.plans, arguments.all), arguments
    )


def _targets(arguments: argparse.Namespace) -> int:
    from wary.bench.targets import bench_targets

    summary = bench_targets(options.profile_of(arguments), arguments.scenes, arguments.seed)
    return options.print_summary(summary, arguments.json)


def _gate(arguments: argparse.Namespace) -> int:
    from wary.bench.gate import bench_gate

    summary = bench_gate(arguments.folder, options.profile_of(arguments))
    return options.print_summary(summary, arguments.json)


def _planner(arguments: argparse.Namespace) -> int:
    from wary.bench.planner import bench_planner

    profile = options.profile_of(arguments)
    return _print(bench_planner(arguments.folders, profile, arguments.plans), arguments)


def _paper(arguments: argparse.Namespace) -> int:
    from wary.bench.paper import PIPELINES, PaperBench, Sizes
    from wary.bench.paper_report import rows_of, write_report

    sizes = Sizes(arguments.tests, arguments.plans, arguments.seeds)
    if min(vars(sizes).values()) < 1:
        raise BadInputError("--tests, --plans and --seeds have to be at least 1")
    profile, chosen = options.profile_of(arguments), refine_options_of(arguments)
    bench = PaperBench(
        arguments.folder,
        arguments.photographs,
        arguments.learn_from,
        profile,
        chosen,
        sizes,
        arguments.out,
    )
    runs = bench.runs(
        [arguments.prompt] if arguments.prompt else ["paper", "ours"],
        arguments.pipeline or PIPELINES,
    )
    write_report(runs, arguments.out / "report.html")
    print(f"wary: the figures are in {arguments.out / 'report.html'}", file=sys.stderr)
    return _print(rows_of(runs), arguments)


def _looks(arguments: argparse.Namespace) -> int:
    from wary.bench.looks import bench_looks

    summary = bench_looks(arguments.folder, arguments.views, options.profile_of(arguments))
    return options.print_summary(summary, arguments.json)


def _frames(arguments: argparse.Namespace) -> int:
    from wary.bench.frames import bench_frames

    folders, profile = (arguments.folder, arguments.others), options.profile_of(arguments)
    return _print(
        bench_frames(*folders, profile, arguments.command, arguments.with_model), arguments
    )


def _seeing(arguments: argparse.Namespace) -> int:
    from wary.bench.seeing import bench_seeing

    profile = options.profile_of(arguments)
    return _print(bench_seeing(arguments.folders, profile, arguments.out), arguments)


def _detector(arguments: argparse.Namespace) -> int:
    from wary.bench.detector import bench_detector

    return _print(bench_detector(arguments.folder, options.profile_of(arguments)), arguments)


def _tick(arguments: argparse.Namespace) -> int:
    from wary.bench.tick import bench_tick

    return _print(bench_tick(), arguments)


def _print(rows: Iterable[dict[str, Any]], arguments: argparse.Namespace) -> int:
    for row in rows:
        options.print_summary(row, arguments.json)
    return options.DONE
