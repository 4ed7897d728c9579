"""wary domain check."""

import argparse

from wary.cli import _options as options


def add_to(commands: options.Commands) -> None:
    domain = options.subcommand(commands, "domain", "work on a domain file")
    check = options.subcommand(
        domain.add_subparsers(metavar="TASK", required=True),
        "check",
        "find rules that contradict each other, never fire, or leave a task with no plan",
        _check_domain,
    )
    check.add_argument(
        "domain", nargs="?", default="driving", help="a shipped name, or a YAML file"
    )


def _check_domain(arguments: argparse.Namespace) -> int:
    from wary.domain import load_domain
    from wary.logic.audit import audit, most_facts_at_once

    domain = load_domain(arguments.domain)
    findings = audit(domain)
    scenes = f"in scenes of up to {most_facts_at_once(domain)} facts"
    print(
        "\n".join(findings) or f"The {len(domain.rules)} rules of {domain.name} are sound {scenes}."
    )
    return options.FAILED if findings else options.DONE
