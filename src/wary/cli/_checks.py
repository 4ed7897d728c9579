"""wary verify and wary clarify: a plan or a command against a scene that is given as text."""

import argparse
import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from wary.cli import _options as options
from wary.errors import BadInputError, UnavailableError

if TYPE_CHECKING:
    from wary.cli._rows import Case

_T = TypeVar("_T")


def add_to(commands: options.Commands) -> None:
    verify = options.subcommand(commands, "verify", "model-check a plan against the rules", _verify)
    _add_case(verify, "plan", "the plan's text, or - to read it from standard input")
    verify.add_argument(
        "--command",
        help="what was asked, of which a plan makes the first leg; "
        "without it, no rule about that is checked",
    )
    verify.add_argument("--smv", type=Path, metavar="FILE", help="also write the model for NuSMV")
    options.add_logic(verify)
    clarify = options.subcommand(
        commands, "clarify", "say whether a command needs a question", _clarify
    )
    _add_case(clarify, "command", "the command, in plain English")
    clarify.add_argument("--description", help="for --domain blocks: the world in words")
    clarify.add_argument("--slip", help="the share of ambiguous commands that may go unasked")


def _add_case(parser: argparse.ArgumentParser, name: str, meaning: str) -> None:
    either = parser.add_mutually_exclusive_group(required=True)
    either.add_argument(name, nargs="?", help=meaning)
    either.add_argument(
        "--batch", type=Path, metavar="FILE", help="JSON lines; - for standard input"
    )
    for option, state in (("--sees", "present"), ("--unsure", "unsure")):
        parser.add_argument(
            option,
            action="append",
            default=[],
            metavar="FACT,...",
            help=f"the facts that are {state}",
        )
    parser.add_argument("--json", action="store_true", help="print the result as a JSON line")
    options.add_profile(parser)


def _run_batch(
    arguments: argparse.Namespace,
    read: Callable[[str, str], _T],
    check: Callable[[_T], dict[str, Any]],
) -> int:
    """A plan that fails is a result like any other; only a bad row changes the exit status."""
    from wary.support.files import json_lines

    for option in ("smv", "command", "sees", "unsure", "description"):
        if getattr(arguments, option, None):
            raise BadInputError(f"--{option} is for one case, not for a batch")
    status = options.DONE
    for where, line in json_lines(arguments.batch):
        try:
            case = read(line, where)
            try:
                options.print_json(check(case))
            except BadInputError as error:
                raise BadInputError(f"{where}: {error}") from error
        except BadInputError as error:
            status = options.BAD_INPUT
            print(f"wary: {error}", file=sys.stderr)
            options.print_json({"error": str(error)})
    return status


def _case(arguments: argparse.Namespace, plan: str | None = None) -> "Case":
    from wary.cli._rows import Case

    sees, unsure = (
        tuple(filter(str.strip, ",".join(names).split(",")))
        for names in (arguments.sees, arguments.unsure)
    )
    return Case.model_construct(sees=sees, unsure=unsure, command=arguments.command, plan=plan)


def _verify(arguments: argparse.Namespace) -> int:
    from wary.cli._rows import case_of
    from wary.domain import load_domain
    from wary.logic import to_smv, verify
    from wary.scene import Scene
    from wary.support.files import read_text, replacing

    profile = options.profile_of(arguments)
    domain, gate = load_domain(profile.domain), profile.gate

    def check(case: "Case") -> dict[str, Any]:
        if case.plan is None:
            raise BadInputError("plan: this key is missing")
        scene = Scene.of(domain, case.sees, case.unsure)
        verdict = verify(
            case.plan, scene, case.command, domain, checker=gate.checker, encoding=gate.encoding
        )
        if arguments.smv:
            with replacing(arguments.smv) as scratch:
                scratch.write_text(
                    to_smv(case.plan, scene, case.command, domain, encoding=gate.encoding)
                )
        actions = [step.action for step in verdict.steps]
        return {
            "ok": verdict.ok,
            "violated": verdict.violated,
            "actions": actions,
            "reason": verdict.reason,
        }

    if arguments.batch:
        return _run_batch(arguments, case_of, check)
    row = check(_case(arguments, read_text(Path("-")) if arguments.plan == "-" else arguments.plan))
    if arguments.json:
        options.print_json(row)
    else:
        print(f"{'ok' if row['ok'] else 'rejected'}: {row['reason']}")
    return options.DONE if row["ok"] else options.FAILED


def _clarify(arguments: argparse.Namespace) -> int:
    if (arguments.domain or "").lower() == "blocks":
        return _clarify_blocks(arguments)
    from wary.clarify import Clarifier, read_command
    from wary.clarify.proposals import may_propose, offering
    from wary.cli._rows import CommandCase, case_of
    from wary.domain import load_domain
    from wary.places import names_in
    from wary.planning.reader import Reader
    from wary.scene import Scene

    profile = options.profile_of(arguments)
    clarifier = Clarifier(domain := load_domain(profile.domain), profile)
    reader, places = Reader(domain, profile), names_in(profile.mission.places)

    def check(case: "Case") -> dict[str, Any]:
        if case.command is None:
            raise BadInputError("command: this key is missing")
        command, scene = (
            read_command(domain, case.command, places),
            Scene.of(domain, case.sees, case.unsure),
        )
        asked = clarifier.question_about(command, scene)
        if may_propose(profile, command, asked):
            try:
                asked = (
                    offering(domain, command, reader.propose(command.said, scene, places), places)
                    or asked
                )
            except UnavailableError as error:
                print(f"wary: no readings are proposed: {error}", file=sys.stderr)
        is_taken = command.is_understood or not asked
        return {
            "ask": asked is not None,
            "question": asked and asked.text,
            "category": asked and asked.category.value,
            "choices": asked.choices if asked else [],
            "reading": command.reading(domain),
            "proposals": [own.reading(domain) for own in asked.proposals] if asked else [],
            "understood": command.in_words(domain) if is_taken else None,
        }

    if arguments.batch:
        return _run_batch(arguments, partial(case_of, kind=CommandCase), check)
    return _print_question(check(_case(arguments)), arguments.json)


def _clarify_blocks(arguments: argparse.Namespace) -> int:
    from wary.blocks import BlocksClarifier
    from wary.blocks.data import Row, row_of

    arguments.domain = None
    clarifier = BlocksClarifier(options.profile_of(arguments))

    def check(row: Row) -> dict[str, Any]:
        asked = clarifier.clarify(row.command, row.world, row.image)
        question, category = (asked.question, asked.category) if asked.ask else (None, None)
        return {
            "ask": asked.ask,
            "question": question,
            "category": category,
            "chance": round(asked.chance, 4),
        }

    if arguments.batch:
        return _run_batch(arguments, partial(row_of, folder=arguments.batch.parent), check)
    given = json.dumps({"command": arguments.command, "description": arguments.description})
    return _print_question(check(row_of(given, "the command line", Path())), arguments.json)


def _print_question(row: dict[str, Any], as_json: bool) -> int:
    print(json.dumps(row) if as_json else row["question"] or "I can execute it.")
    if row.get("understood") and not as_json:
        print(f"I understand: {row['understood']}", file=sys.stderr)
    return options.DONE
