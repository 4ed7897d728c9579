"""wary domain check and wary domain schema."""

import argparse

from wary.cli import _options as options


def add_to(commands: options.Commands) -> None:
    domain = options.subcommand(commands, "domain", "work on a domain file")
    tasks = domain.add_subparsers(metavar="TASK", required=True)
    finds = "find rules that contradict each other, never fire, or leave a task with no plan"
    for task in (
        options.subcommand(tasks, "check", finds, _check_domain),
        options.subcommand(tasks, "schema", "print the JSON schema of a plan", _print_schema),
    ):
        task.add_argument(
            "domain", nargs="?", default="driving", help="a shipped name, or a YAML file"
        )


def _print_schema(arguments: argparse.Namespace) -> int:
    from wary.domain import load_domain
    from wary.logic import plan_schema

    options.print_json(plan_schema(load_domain(arguments.domain)))
    return options.DONE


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
