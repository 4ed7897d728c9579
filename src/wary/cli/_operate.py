"""wary command, wary stop and wary arm: talk to a running stack."""

import argparse
import queue
import signal
import sys
import threading
from contextlib import closing
from typing import TYPE_CHECKING

from wary.cli import _options as options
from wary.cli._up import require_ros

if TYPE_CHECKING:
    from wary.nodes._operator import Operator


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
    stop = options.subcommand(commands, "stop", "stop the robot until it is armed again", _trigger)
    arm = options.subcommand(commands, "arm", "let the robot move", _trigger)
    stop.set_defaults(service="wary/stop")
    arm.set_defaults(service="wary/arm")
    for parser, wait_s in ((command, 30.0), (stop, 10.0), (arm, 10.0)):
        parser.add_argument(
            "--wait",
            type=float,
            default=wait_s,
            metavar="SECONDS",
            help="how long to look for the stack (default: %(default)g)",
        )
        options.add_profile(parser)


def _operator(arguments: argparse.Namespace) -> "closing[Operator]":
    network = options.profile_of(arguments).network
    require_ros()
    from wary.nodes._operator import Operator

    return closing(Operator(network, arguments.wait))


def _trigger(arguments: argparse.Namespace) -> int:
    with _operator(arguments) as operator:
        print(operator.trigger(arguments.service))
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


def _command(arguments: argparse.Namespace) -> int:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    text = " ".join(arguments.text).encode(errors="replace").decode()
    with _operator(arguments) as operator:
        try:
            outcome, reason = _follow(operator, text, arguments.answer)
        except KeyboardInterrupt:
            operator.cancel()
            outcome, reason = "cancelled", "Cancelled by the operator."
    if arguments.json:
        options.print_json({"outcome": outcome, "reason": reason})
    else:
        print(f"{outcome}: {reason}")
    return {"done": options.DONE, "bad_command": options.BAD_INPUT}.get(outcome, options.FAILED)
