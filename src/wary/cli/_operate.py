"""wary command, stop, arm, clear, teach and anchor: talk to a running stack."""

import argparse
import itertools
import os
import queue
import sys
import threading
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from wary.cli import _options as options
from wary.support.optional import require_ros
from wary.support.signals import end_as_on_ctrl_c

if TYPE_CHECKING:
    from wary.nodes.operating.operator import Operator

# A picture travels apart from the outcome, and may come after it.
_LAST_PICTURE_S = 0.2


def add_to(commands: options.Commands) -> None:
    command = options.subcommand(commands, "command", "give the running stack a command", _command)
    command.add_argument("text", nargs="+", help="what to do, in plain English")
    command.add_argument(
        "--answer",
        action="append",
        default=[],
        help="answer a question with this, not standard input",
    )
    command.add_argument("--json", action="store_true", help="print the outcome as a JSON line")
    options.add_value(
        command, "--out", Path("wary-out"), "for the pictures that it asks for", metavar="DIR"
    )
    stop = options.subcommand(commands, "stop", "stop the robot until it is armed again", _trigger)
    arm = options.subcommand(commands, "arm", "let the robot move", _trigger)
    anchor = options.subcommand(
        commands, "anchor", "say that the robot stands where its taught route begins", _trigger
    )
    clear = options.subcommand(
        commands, "clear", "say that nothing is near the robot but what it sees now", _trigger
    )
    teach = options.subcommand(commands, "teach", "record a route while you drive it", _teach)
    teach.add_argument("file", type=Path, help="the route; a path is added if it exists")
    options.add_value(teach, "--button", 1, "the joystick's, for a mark")
    stop.set_defaults(service="wary/stop", peer="base")
    arm.set_defaults(service="wary/arm", peer="base")
    anchor.set_defaults(service="wary/anchor", peer="executor")
    clear.set_defaults(service="wary/clear", peer="executor")
    modes = arm.add_mutually_exclusive_group()
    for flag, service, meaning in (
        ("--shadow", "wary/shadow", "only decide and record"),
        ("--uncertified", "wary/arm_uncertified", "also drive plans that no certificate covers"),
    ):
        modes.add_argument(flag, dest="service", action="store_const", const=service, help=meaning)
    for parser, wait_s in (
        (command, 30.0),
        *((own, 10.0) for own in (stop, arm, anchor, clear, teach)),
    ):
        options.add_value(
            parser, "--wait", wait_s, "how long to look for the stack", metavar="SECONDS"
        )
        options.add_profile(parser, with_domain=False)  # The running stack has its own.


def _operator(arguments: argparse.Namespace) -> "closing[Operator]":
    network = options.profile_of(arguments).network
    require_ros()
    from wary.nodes.operating.operator import Operator

    return closing(Operator(network, arguments.wait))


def _trigger(arguments: argparse.Namespace) -> int:
    with _operator(arguments) as operator:
        is_done, words = operator.trigger(arguments.service, arguments.peer)
    print(words)
    return options.DONE if is_done else options.FAILED


def _teach(arguments: argparse.Namespace) -> int:
    with _operator(arguments) as operator:
        from wary.nodes.operating.teach import teach

        teach(
            operator,
            options.profile_of(arguments),
            arguments.file,
            arguments.button,
            arguments.wait,
        )
    return options.DONE


def _follow(operator: "Operator", text: str, given: list[str]) -> tuple[str, str]:
    answers: queue.SimpleQueue[str] = queue.SimpleQueue()

    def read_answer() -> None:
        # Unbuffered, so that a thread still waiting here holds no lock when Python exits.
        with open(0, "rb", buffering=0, closefd=False) as typed:
            answers.put(typed.readline().decode(errors="replace"))

    def on_status(status: str, is_question: bool) -> None:
        prompt = "\n> " if is_question and not given and sys.stdin.isatty() else "\n"
        print(status, end=prompt, file=sys.stderr, flush=True)
        if is_question and given:
            answers.put(f"{given.pop(0)}\n")
        elif is_question:
            threading.Thread(target=read_answer, daemon=True).start()

    operator.command(text, on_status)
    while (ending := operator.poll()) is None:
        if not answers.empty():
            if not (answer := answers.get()):
                operator.cancel()
                return "unclear", "There is no answer to give: the input has ended."
            operator.answer(answer.strip())
    return ending


def _saved(jpeg: bytes, folder: Path) -> Path:
    from wary.support.files import replacing

    paths = (folder / f"picture-{number}.jpg" for number in itertools.count(1))
    with replacing(path := next(own for own in paths if not os.path.exists(own))) as scratch:
        scratch.write_bytes(jpeg)
    return path


def _command(arguments: argparse.Namespace) -> int:
    end_as_on_ctrl_c()
    pictures: list[bytes] = []
    with _operator(arguments) as operator:
        operator.hear_pictures(pictures.append)
        try:
            outcome, reason = _follow(operator, " ".join(arguments.text), arguments.answer)
            operator.wait(_LAST_PICTURE_S)
        except KeyboardInterrupt:
            operator.cancel()
            outcome, reason = "cancelled", "Cancelled by the operator."
    paths = [str(_saved(picture, arguments.out)) for picture in pictures]
    if arguments.json:
        options.print_json(
            {"outcome": outcome, "reason": reason} | ({"pictures": paths} if paths else {})
        )
    else:
        print(*(f"picture: {path}" for path in paths), f"{outcome}: {reason}", sep="\n")
    return {"done": options.DONE, "bad_command": options.BAD_INPUT}.get(outcome, options.FAILED)
