"""wary doctor and wary models pull: getting ready for a field test."""

import argparse

from wary.cli import _options as options


def add_to(commands: options.Commands) -> None:
    doctor = options.subcommand(commands, "doctor", "check the robot and this computer", _doctor)
    options.add_profile(doctor, positional=True, default=None)
    doctor.add_argument("--source", help="as for `wary up`")
    doctor.add_argument("--route", metavar="FILE", help="as for `wary up`")
    options.add_value(doctor, "--listen", 3.0, metavar="SECONDS")
    doctor.add_argument("--quick", action="store_true", help="do not run the models")
    doctor.add_argument(
        "--move",
        action="store_true",
        help="let the robot drive 0.2 m and turn 30 degrees, unguarded, to check its odometry",
    )
    doctor.add_argument("--json", action="store_true", help="print JSON lines")
    models = options.subcommand(commands, "models", "manage the base models")
    actions = models.add_subparsers(metavar="ACTION", required=True)
    pull = options.subcommand(
        actions, "pull", "fetch a profile's models, so that it runs offline", _pull
    )
    options.add_profile(pull, positional=True)


def _pull(arguments: argparse.Namespace) -> int:
    from wary.domain import load_domain
    from wary.perception import Perceiver
    from wary.planning.adapter import beside_planner
    from wary.planning.local import convert_ahead
    from wary.profile import models_of
    from wary.support.hub import model_folder

    profile = options.profile_of(arguments)
    for name in models_of(profile):
        print(f"{name}: {model_folder(name)}")
    if "perception" in profile.nodes:
        Perceiver(load_domain(profile.domain), profile)  # Converts its models, which is slow once.
    if profile.planner.model in models_of(profile):
        convert_ahead(profile.planner)
    reads_here = profile.clarifier.proposals and not profile.planner.server.url
    others = {
        profile.planner.second_opinion: True,
        profile.clarifier.reader if reads_here else "": False,
    }
    for adapter, sees in others.items():
        if adapter and "planner" in profile.nodes:
            convert_ahead(settings := beside_planner(profile.planner, adapter), sees)
            model_folder(settings.model)
    return options.DONE


def _doctor(arguments: argparse.Namespace) -> int:
    from wary.nodes.doctor.findings import findings

    status, profile = options.DONE, options.profile_of(arguments)
    for own in findings(profile, arguments.listen, arguments.quick, arguments.move):
        status = options.FAILED if own.remedy else status
        if arguments.json:
            options.print_json({"ok": not own.remedy, **vars(own)})
        else:
            remedy = own.remedy and f"\n       To mend it: {own.remedy}."
            print(f"{'WRONG' if remedy else 'ok':6} {own.subject}: {own.text}{remedy}", flush=True)
    return status
