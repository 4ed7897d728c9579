"""Reading text files as people save them, and writing files whole or not at all."""

import hashlib
import json
import logging
import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import yaml
from bs4 import UnicodeDammit

from wary.errors import BadInputError
from wary.support.schema import identifier

_log = logging.getLogger(__name__)
_T = TypeVar("_T")
_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "cp1252")


def read_bytes(path: Path) -> bytes:
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise BadInputError(f"{path}: cannot be read: {cause.lower()}") from error
    if not data:
        raise BadInputError(f"{path}: the file is empty")
    return data


def each_readable(paths: Sequence[Path], read: Callable[[Path], _T]) -> Iterator[_T]:
    """Skips those that cannot be read, with a warning. If none can, the last error is raised."""
    failures = 0
    for path in paths:
        try:
            content = read(path)
        except BadInputError as error:
            failures += 1
            if failures == len(paths):
                raise
            _log.warning("%s; skipped", error)
        else:
            yield content


def natural_order(name: str) -> str:
    """A key that sorts 2.jpg before 10.jpg."""
    return re.sub(r"\d+", lambda number: number[0].zfill(24), name.lower())


def read_text(path: Path) -> str:
    """UTF-8, or UTF-16 with its mark, else Windows-1252; any line ending."""
    read = UnicodeDammit(read_bytes(path), user_encodings=["utf-8", "cp1252"])
    text, is_known = read.unicode_markup or "", str(read.original_encoding) in _ENCODINGS
    if not is_known or read.contains_replacement_characters or "\0" in text:
        raise BadInputError(f"{path}: not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


class _Loader(yaml.SafeLoader):
    """Leaves `on`, `no` and `1e-2` as text for the schema to type, and refuses a repeated key."""

    def fetch_tag(self) -> None:
        """YAML would swallow the `!` of `! F crash`, and so turn the rule into its opposite."""
        if self.prefix(2) != "!!":
            problem = "a value that starts with ! needs quotes"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=self.get_mark())
        super().fetch_tag()

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if identifier(key.value) in seen:
                    problem = f"the key '{key.value}' stands twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(identifier(key.value))
        return super().construct_mapping(node, deep)


for _kind in ("bool", "int", "float", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", yaml.SafeLoader.construct_yaml_str)  # type: ignore[type-var]


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        # A snippet that is copied from a web page is indented with no-break spaces.
        content = yaml.load(read_text(path).replace("\u00a0", " "), _Loader)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise BadInputError(f"{path}: {line}not valid YAML: {error.problem}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise BadInputError(f"{path}: not valid YAML: {error}") from error
    return _mapping(content, str(path))


def parse_json(text: str, where: str) -> dict[str, Any]:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(content := dict(pairs)) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise BadInputError(f"{where}: the key '{key}' stands twice")
        return content

    try:
        return _mapping(json.loads(text, object_pairs_hook=once_each), where)
    except (json.JSONDecodeError, RecursionError) as error:
        raise BadInputError(f"{where}: not valid JSON: {error}") from error


def read_json(path: Path) -> dict[str, Any]:
    return parse_json(read_text(path), str(path))


def json_lines(path: Path) -> list[tuple[str, str]]:
    """Each line that is not blank, after its place in words."""
    numbered = enumerate(read_text(path).split("\n"), start=1)
    # Files that were joined with `cat` have their byte-order marks at the starts of lines.
    lines = [(f"{path}: line {n}", line.lstrip("\ufeff")) for n, line in numbered if line.strip()]
    if not lines:
        raise BadInputError(f"{path}: the file has no rows")
    if lines[0][1].lstrip().startswith("[") and lines[-1][1].rstrip().endswith("]"):
        raise BadInputError(f"{path}: this is one JSON list; give one object on each line")
    return lines


def _mapping(content: object, where: str) -> dict[str, Any]:
    if not isinstance(content, dict):
        found = "nothing" if content is None else f"a {type(content).__name__}"
        raise BadInputError(f"{where}: expected keys with values, found {found}")
    return content


@contextmanager
def replacing(path: Path, syncs: bool = True) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has ended well.

    Unless it `syncs`, a power cut can leave the file empty.
    """
    if os.path.isdir(path):
        raise BadInputError(f"{path}: cannot be written: it is a folder")
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".{path.stem}.{os.getpid()}.part{path.suffix}")
    try:
        if os.path.exists(path) and not path.is_file():  # A pipe, or /dev/null.
            yield path
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        if syncs:
            with scratch.open("rb") as file:
                os.fsync(file.fileno())
        scratch.replace(target)
    except OSError as error:
        raise BadInputError(f"{path}: cannot be written: {error.strerror or error}") from error
    finally:
        if os.path.exists(scratch):
            scratch.unlink()


def check_writable(folder: Path) -> None:
    """Makes the folder, so that one which cannot be written shows before the work and not after."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise BadInputError(f"{folder}: cannot be written: {error.strerror or error}") from error


def write_json(path: Path, content: object, syncs: bool = True) -> None:
    with replacing(path, syncs) as scratch:
        scratch.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def digest(content: object) -> str:
    """A short fingerprint of bytes, or of anything that JSON can hold."""
    data = content if isinstance(content, bytes) else json.dumps(content, sort_keys=True).encode()
    return hashlib.sha256(data).hexdigest()[:16]
