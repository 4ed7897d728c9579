"""wary doctor and wary models pull: getting ready for a field test."""

import argparse
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from wary.cli import _options as options
from wary.cli._before import check_before_start, require_ros
from wary.doctor import Finding
from wary.errors import WaryError

if TYPE_CHECKING:
    from wary.profile import Profile


def add_to(commands: options.Commands) -> None:
    doctor = options.subcommand(commands, "doctor", "check the robot and this computer", _doctor)
    options.add_profile(doctor, positional=True)
    doctor.add_argument("--source", help="as for `wary up`")
    doctor.add_argument("--route", metavar="FILE", help="as for `wary up`")
    doctor.add_argument(
        "--listen", type=float, default=3.0, metavar="SECONDS", help="default: %(default)g"
    )
    doctor.add_argument("--quick", action="store_true", help="do not run the models")
    doctor.add_argument("--json", action="store_true", help="print JSON lines")
    models = options.subcommand(commands, "models", "manage the base models")
    actions = models.add_subparsers(metavar="ACTION", required=True)
    pull = options.subcommand(
        actions, "pull", "fetch all that a profile needs with no network", _pull
    )
    options.add_profile(pull)
    pull.add_argument("profile", nargs="?", default=argparse.SUPPRESS, help="the same as --profile")


def _pull(arguments: argparse.Namespace) -> int:
    from wary._hub import model_folder, models_of
    from wary.domain import load_domain
    from wary.perception import Perceiver
    from wary.planning._local import convert_ahead

    profile = options.profile_of(arguments)
    for name in models_of(profile):
        print(f"{name}: {model_folder(name)}")
    if "perception" in profile.nodes:
        Perceiver(load_domain(profile.domain), profile)  # Converts its models, which is slow once.
    if profile.planner.model in models_of(profile):
        convert_ahead(profile.planner)
    return options.DONE


def _findings(profile: "Profile", listen_s: float, is_quick: bool) -> Iterator[Finding]:
    from wary.doctor._computer import check_memory, check_models, check_speed

    local = []
    try:
        check_before_start(profile)
        local.append(Finding("files", "the domain, weights and calibrations fit each other"))
    except WaryError as error:
        local.append(Finding("files", str(error), "mend that, or the profile"))
    local += [*check_models(profile), check_memory(profile)]
    yield from local
    frame, camera_hz = None, profile.sim.camera_hz
    if "sim" not in profile.nodes:
        try:
            require_ros()
            from wary.doctor._topics import TopicCheck
            from wary.operating._operator import Operator

            with closing(Operator(profile.network, listen_s)) as operator:
                topics = TopicCheck(operator, profile, listen_s)
                yield from topics.findings()
            frame, camera_hz = topics.camera()
        except WaryError as error:
            yield Finding("topics", "not checked", str(error))
    if not is_quick and "perception" in profile.nodes and not any(own.remedy for own in local):
        try:
            yield from check_speed(profile, frame, camera_hz)
        except WaryError as error:
            yield Finding("models", str(error), "mend that, or the profile")


def _doctor(arguments: argparse.Namespace) -> int:
    status = options.DONE
    for own in _findings(options.profile_of(arguments), arguments.listen, arguments.quick):
        status = options.FAILED if own.remedy else status
        if arguments.json:
            options.print_json({"ok": not own.remedy, **vars(own)})
        else:
            remedy = own.remedy and f"\n       To mend it: {own.remedy}."
            print(f"{'WRONG' if remedy else 'ok':6} {own.subject}: {own.text}{remedy}", flush=True)
    return status
