"""wary bench: the commands behind the figures in the docs."""

import argparse
import sys
from pathlib import Path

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
        choices=["own", "clips", "rig"],
        default="own",
        help="own: from `wary collect --looks`; clips: the next frames of a group are recaptures; "
        "rig: the nuScenes cameras of a sample are each other's side cameras",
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
    planner.add_argument("--plans", type=int, default=100, help="for each folder (default: 100)")
    paper = options.subcommand(kinds, "paper", "the paper's Table 2 and Figures 6 and 7", _paper)
    paper.add_argument("folder", type=Path, help="a COCO folder, which is split by group")
    paper.add_argument("photographs", type=Path, nargs="*", help="COCO folders, only to test on")
    paper.add_argument("--prompt", choices=["paper", "ours"], help="default: both")
    paper.add_argument("--tests", type=int, default=50, help="scenes to test on (default: 50)")
    paper.add_argument("--plans", type=int, default=40, help="for the FMDP score (default: 40)")
    paper.add_argument("--seeds", type=int, default=3, help="default: 3")
    paper.add_argument("--out", type=Path, default=Path("wary-out", "paper"), metavar="DIR")
    add_refine_options(paper)
    for parser in (frames, detector, sim, looks, clarify, gate, planner, paper):
        parser.add_argument("--json", action="store_true", help="print JSON lines")
        options.add_profile(parser, default="sim" if parser is sim else "default")
    _bench_stack.add_to(kinds)


def _sim(arguments: argparse.Namespace) -> int:
    from wary.bench.sim import bench_sim

    overrides = options.overrides_of(arguments)
    summary = bench_sim(
        arguments.profile,
        overrides,
        arguments.episodes,
        arguments.seed,
        arguments.rows,
        arguments.latency,
    )
    options.print_summary(summary, arguments.json)
    return options.DONE


def _clarify(arguments: argparse.Namespace) -> int:
    from wary.bench.clarify import bench_clarify

    summary = bench_clarify(arguments.folder, arguments.split, options.profile_of(arguments))
    options.print_summary(summary, arguments.json)
    return options.DONE


def _gate(arguments: argparse.Namespace) -> int:
    from wary.bench.gate import bench_gate

    options.print_summary(
        bench_gate(arguments.folder, options.profile_of(arguments)), arguments.json
    )
    return options.DONE


def _planner(arguments: argparse.Namespace) -> int:
    from wary.bench.planner import bench_planner

    for row in bench_planner(arguments.folders, options.profile_of(arguments), arguments.plans):
        options.print_summary(row, arguments.json)
    return options.DONE


def _paper(arguments: argparse.Namespace) -> int:
    from wary.bench.paper import PaperBench, Sizes
    from wary.bench.paper_report import rows_of, write_report

    sizes = Sizes(arguments.tests, arguments.plans, arguments.seeds)
    if min(vars(sizes).values()) < 1:
        raise BadInputError("--tests, --plans and --seeds have to be at least 1")
    profile, chosen = options.profile_of(arguments), refine_options_of(arguments)
    bench = PaperBench(
        arguments.folder, arguments.photographs, profile, chosen, sizes, arguments.out
    )
    runs = bench.runs([arguments.prompt] if arguments.prompt else ["paper", "ours"])
    write_report(runs, arguments.out / "report.html")
    for row in rows_of(runs):
        options.print_summary(row if arguments.json else {"row": row}, arguments.json)
    print(f"wary: the figures are in {arguments.out / 'report.html'}", file=sys.stderr)
    return options.DONE


def _looks(arguments: argparse.Namespace) -> int:
    from wary.bench.looks import bench_looks

    profile = options.profile_of(arguments)
    options.print_summary(bench_looks(arguments.folder, arguments.views, profile), arguments.json)
    return options.DONE


def _frames(arguments: argparse.Namespace) -> int:
    from wary.bench.frames import bench_frames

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
    from wary.bench.detector import bench_detector

    for row in bench_detector(arguments.folder, options.profile_of(arguments)):
        if arguments.json:
            options.print_json(row)
        else:
            print("{runtime:10}{precision:6}{median_ms:6.0f} ms{speed_up:6.2f}x".format(**row))
    return options.DONE
