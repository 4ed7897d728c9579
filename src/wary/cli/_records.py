"""wary report, wary replay and wary export: what can be done with records."""

import argparse
from dataclasses import asdict
from pathlib import Path

from wary.cli import _options as options


def add_to(commands: options.Commands) -> None:
    report = options.subcommand(commands, "report", "write a page about recorded missions", _report)
    options.add_value(report, "--out", Path("wary-out", "report.html"))
    replay = options.subcommand(commands, "replay", "decide again, and list what changes", _replay)
    options.add_profile(replay, default=None)
    replay.add_argument(
        "--rerun", action="store_true", help="run the planner even if it is the same"
    )
    export = options.subcommand(
        commands, "export", "write recorded frames, to be labelled", _export
    )
    export.add_argument("--out", type=Path, required=True, metavar="DIR")
    options.add_value(export, "--share", 0.5, "of the missions, for calibration")
    options.add_value(export, "--alpha", 0.05, "the risk")
    options.add_value(export, "--delta", 0.1, "the doubt in it")
    options.add_value(export, "--seed", 0)
    for parser in (report, replay, export):
        parser.add_argument(
            "runs", type=Path, nargs="+", metavar="RUN", help="a record, or a folder of them"
        )
        parser.add_argument("--json", action="store_true", help="print a JSON line")


def _report(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from wary.records.record import open_records
    from wary.records.report import write_report

    records = list(open_records(arguments.runs))
    lost_s = write_report(tqdm(records, unit="record", delay=2), arguments.out)
    if arguments.json:
        options.print_json({"records": len(records), "doubt_s": lost_s, "out": str(arguments.out)})
    else:
        print(f"The report is {arguments.out}.")
    return options.DONE


def _replay(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from wary.profile import with_overrides
    from wary.records.record import open_records
    from wary.records.replay import Parts, ReplayedDecision, Replayer

    parts, decisions = None, list[ReplayedDecision]()
    for record in tqdm(list(open_records(arguments.runs)), unit="record", delay=2):
        if arguments.profile:
            profile = options.profile_of(arguments)
        else:
            profile = with_overrides(record.profile(), options.overrides_of(arguments))
        if parts is None or parts.profile != profile:
            parts = Parts(profile)
        decisions += Replayer(record, parts, arguments.rerun).decisions()
    changes = [own for own in decisions if own.was != own.now]
    if arguments.json:
        counts = {"decisions": len(decisions), "changed": len(changes)}
        options.print_json(counts | {"changes": [asdict(own) for own in changes]})
        return options.DONE
    for own in changes:
        print(f"{own.record} at {own.at_s:.1f} s, {own.kind}\n  was {own.was}\n  now {own.now}")
    print(f"{len(changes)} of {len(decisions)} decisions change.")
    return options.DONE


def _export(arguments: argparse.Namespace) -> int:
    from wary.records.export import export
    from wary.records.record import open_records

    records, out = list(open_records(arguments.runs)), arguments.out
    counts = export(records, out, arguments.share, arguments.alpha, arguments.delta, arguments.seed)
    if arguments.json:
        options.print_json(counts)
    else:
        print((out / "README.txt").read_text(), end="")
    return options.DONE
