"""The options and exit statuses that the subcommands share."""

import argparse
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from wary.errors import BAD_INPUT_STATUS

if TYPE_CHECKING:
    from wary.profile import Profile

DONE, FAILED, BAD_INPUT = 0, 1, BAD_INPUT_STATUS

Commands: TypeAlias = "argparse._SubParsersAction[Any]"

# Options that are short for --set, by the key that each sets.
_SHORTHANDS = {
    "domain": "domain",
    "scenario": "sim.scenario",
    "source": "camera.source",
    "decoding": "planner.decoding",
    "checker": "gate.checker",
    "encoding": "gate.encoding",
    "slip": "clarifier.slip",
    "generator": "clarifier.generator",
    "head": "perception.head",
}
_LISTS = ("nodes", "looks.ways", "looks.pan_joints", "console.names", "nav2.guards")


def subcommand(
    commands: Commands, name: str, summary: str, run: Any = None
) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(
        name, help=summary, description=summary, allow_abbrev=False
    )
    parser.set_defaults(run=run)
    return parser


def _setting(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not (equals and key):
        raise argparse.ArgumentTypeError(f"'{text}' is not of the form KEY=VALUE")
    return key, list(filter(None, value.split(","))) if key in _LISTS else value


def add_value(
    parser: argparse.ArgumentParser, flag: str, default: Any, meaning: str = "", metavar: str = ""
) -> None:
    """An option of its default's type. A path with a suffix is a file's, and else a folder's."""
    kind: Any = type(default)
    if isinstance(default, Path):
        kind, metavar = (_out_file, "FILE") if default.suffix else (Path, "DIR")
    meaning = f"{meaning} (default: %(default)s)".strip()
    parser.add_argument(flag, type=kind, default=default, metavar=metavar or None, help=meaning)


def _out_file(text: str) -> Path:
    """Checked at once, and not after the work."""
    if os.path.isdir(text):
        raise argparse.ArgumentTypeError(f"'{text}' is a folder; name a file")
    return Path(text)


def add_profile(
    parser: argparse.ArgumentParser,
    positional: bool = False,
    default: str | None = "default",
    with_domain: bool = True,
) -> None:
    meaning = "a shipped profile's name, or a YAML file"
    if positional:
        either = parser.add_mutually_exclusive_group(required=default is None)
        either.add_argument("profile", nargs="?", default=argparse.SUPPRESS, help=meaning)
        either.add_argument("--profile", default=default, help="the same")
    else:
        parser.add_argument("--profile", default=default, help=meaning)
    parser.add_argument(
        "--set",
        type=_setting,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="override one of the profile's settings, such as gate.threshold=0.9",
    )
    if with_domain:
        parser.add_argument("--domain", help="a shipped domain's name, or a YAML file")


def add_logic(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--checker", choices=["spot", "nusmv"], help="nusmv: check with both")
    parser.add_argument(
        "--encoding", choices=["stepwise", "paper"], help="paper: Algorithm 1, read literally"
    )


def overrides_of(arguments: argparse.Namespace) -> dict[str, object]:
    given = {key: getattr(arguments, option, None) for option, key in _SHORTHANDS.items()}
    if route := getattr(arguments, "route", None):
        given |= {"route.source": "taught", "route.file": route}
    return dict(arguments.set) | {key: value for key, value in given.items() if value is not None}


def profile_of(arguments: argparse.Namespace) -> "Profile":
    from wary.profile import load_profile

    return load_profile(arguments.profile, overrides_of(arguments))


def print_json(row: object) -> None:
    print(json.dumps(row), flush=True)


def print_summary(summary: dict[str, Any], as_json: bool) -> int:
    if as_json:
        print_json(summary)
    else:
        import yaml

        print(yaml.safe_dump(summary, sort_keys=False, default_flow_style=None, width=100), end="")
    return DONE
