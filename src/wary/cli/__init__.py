"""The wary command. Each subcommand imports what it needs only when it runs."""

import argparse
import importlib
import logging
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from wary import __version__
from wary.cli._options import BAD_INPUT
from wary.errors import WaryError

__all__ = ["main"]

# The modules that add them, in the order of the help.
_SUBCOMMANDS = "street plan checks domain up operate field site review records train refine bench"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {message}; see {self.prog} --help\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="wary",
        allow_abbrev=False,  # Or a new flag could break a script that shortens an old one.
        description="Plans for a ground robot, and keeps it from acting on what it is unsure of.",
        epilog="Exit status: 0 done, 1 a check or a mission failed, 2 bad input.",
    )
    parser.add_argument("--version", action="version", version=f"wary {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name in _SUBCOMMANDS.split():
        importlib.import_module(f"wary.cli._{name}").add_to(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    # Bytes that are not UTF-8 arrive as lone surrogates, which cannot be printed as they are.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] == ["calibrate"] and {*words[1:2]} - {"perception", "decision", "-h", "--help"}:
        words.insert(1, "decision")
    arguments = _parser().parse_args(words)
    logging.basicConfig(format="wary: %(message)s")
    logging.getLogger("wary").setLevel(logging.INFO)
    try:
        return int(arguments.run(arguments))
    except WaryError as error:
        print(f"wary: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        if error.filename is None:
            raise
        print(f"wary: {error.filename}: {error.strerror}", file=sys.stderr)
        return BAD_INPUT
