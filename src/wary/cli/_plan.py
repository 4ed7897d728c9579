"""wary plan: decide on each image, with no ROS and no motion."""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wary.cli import _options as options
from wary.errors import BadInputError

if TYPE_CHECKING:
    from wary.domain import Domain
    from wary.mission import Decision
    from wary.support.images import Frame


def add_to(commands: options.Commands) -> None:
    parser = options.subcommand(commands, "plan", "plan and judge a command on each image", _run)
    parser.add_argument("images", nargs="+", type=Path, metavar="IMAGE", help="files or folders")
    parser.add_argument("--command", required=True, help="what to do, in plain English")
    parser.add_argument("--json", action="store_true", help="print one JSON line per image")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where the pictures go (default: wary-out)"
    )
    parser.add_argument("--no-picture", action="store_true", help="save no pictures")
    parser.add_argument("--decoding", choices=["free", "grammar", "shielded"])
    options.add_logic(parser)
    options.add_profile(parser)


def _row(domain: "Domain", decision: "Decision") -> dict[str, Any]:
    last = decision.judgements[-1] if decision.judgements else None
    return {
        "outcome": decision.outcome,
        "facts": {name: state.value for name, state in decision.scene.facts.items()},
        "plan": decision.plan,
        "actions": list(decision.actions),
        "perception_score": round(decision.scene.score, 4),
        "decision_score": round(last.decision_score, 4) if last else None,
        "fmdp_score": last.fmdp_score if last else None,
        "certified": bool(last and last.certified),
        "certified_rules": list(last.certified_rules) if last else [],
        "question": decision.question.text if decision.question else None,
        "proposals": [own.reading(domain) for own in decision.question.proposals]
        if decision.question
        else [],
        "reason": decision.reason,
        "understood": decision.understood or None,
        "opinion": last.opinion or None if last else None,
        "rejected": [
            {"plan": j.plan, "reason": j.reason} for j in decision.judgements if not j.approved
        ],
    }


def _lines(row: dict[str, Any]) -> list[str]:
    facts = [
        name + "?" * (state == "unsure")
        for name, state in row["facts"].items()
        if state != "absent"
    ]
    lines = [
        f"sees: {', '.join(facts) or 'nothing'} (perception score {row['perception_score']:.2f})"
    ]
    lines += [row["understood"]] if row["understood"] else []
    lines += [
        f"rejected: {tried['plan']!a}" for tried in row["rejected"] if tried["plan"] != row["plan"]
    ]
    lines += [f"plan: {' '.join(row['plan'].split())}"] if row["plan"] else []
    lines += [row["opinion"]] if row["opinion"] and row["outcome"] == "execute" else []
    lines.append(f"{row['outcome']}: {row['reason']}")
    if row["question"] and row["outcome"] != "ask":
        lines.append(f"if it sees no more, it asks: {row['question']}")
    return lines


def _save_picture(frame: "Frame", decision: "Decision", caption: list[str], path: Path) -> None:
    from PIL import Image

    from wary.perception.drawing import annotated
    from wary.support.files import replacing

    with replacing(path) as scratch:
        Image.fromarray(annotated(frame, decision.scene, caption)).save(scratch)


def _picture_path(folder: Path, image: Path, taken: set[Path]) -> Path:
    names = (
        f"{image.stem[:100]}{f'-{n}' if n > 1 else ''}.plan.png" for n in range(1, len(taken) + 2)
    )
    taken.add(path := next(folder / name for name in names if folder / name not in taken))
    return path


def _run(arguments: argparse.Namespace) -> int:
    from functools import cache

    from wary.clarify import read_command
    from wary.domain import load_domain
    from wary.mission import Decider
    from wary.places import names_in
    from wary.support.images import images_in, read_image

    profile = options.profile_of(arguments)
    domain = load_domain(profile.domain)
    reading = read_command(domain, arguments.command, names_in(profile.mission.places)).reading(
        domain
    )
    decider = cache(lambda: Decider(profile))
    pending, taken, status = arguments.images[::-1], set[Path](), options.DONE
    while pending:
        image = pending.pop()
        try:
            if os.path.isdir(image):
                pending += images_in(image)[::-1]
                continue
            frame = read_image(image)
        except BadInputError as error:
            status = options.BAD_INPUT
            print(f"wary: {error}", file=sys.stderr)
            if arguments.json:
                options.print_json({"image": str(image), "error": str(error)})
            continue
        decision = decider().decide(frame, arguments.command)
        row = {"image": str(image), **_row(domain, decision), "reading": reading, "picture": None}
        if not arguments.no_picture:
            path = _picture_path(arguments.out or Path("wary-out"), image, taken)
            try:
                _save_picture(
                    frame, decision, [f"command: {arguments.command}", *_lines(row)], path
                )
                row["picture"] = str(path)
            except BadInputError as error:
                # A working folder that is read-only is no fault of the input's.
                status = options.BAD_INPUT if arguments.out else status
                print(f"wary: {error}", file=sys.stderr)
        if arguments.json:
            options.print_json(row)
        else:
            picture = [f"picture: {row['picture']}"] if row["picture"] else []
            print(image, *_lines(row), *picture, sep="\n  ", flush=True)
    return status
