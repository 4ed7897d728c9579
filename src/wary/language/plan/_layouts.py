"""Rewrites a plan laid out as JSON or as a table into lines of text.

Only a label that says nothing about its step is dropped. Any other stays, and is not understood.
"""

import json
import re

_NUMBERING = frozenset(["", "#", "step", "step #", "step number", "number", "no", "id", "order"])
_NEUTRAL = _NUMBERING | {
    "steps", "plan", "action", "actions", "instruction", "instructions", "description", "details",
    "text", "reason", "why", "explanation", "note", "notes", "what to do",
}  # fmt: skip
_MAX_DEPTH = 6


def as_lines(text: str) -> list[str]:
    lines = [line for line in text.splitlines() if not re.fullmatch(r"\s*```\w*\s*", line)]
    body = "\n".join(lines)
    if opening := re.search(r"^[ \t]*(?:\{|\[(?![ xX]\]))", body, re.M):
        before, data = body[: opening.start()], body[opening.start() :].strip()
        return [*before.splitlines(), *_from_data(data)]
    return _without_tables(lines)


def _label(text: str) -> str:
    return text.replace("_", " ").strip(" *.:").lower()


def _from_data(text: str) -> list[str]:
    try:
        # As pairs, so that a repeated key hides nothing.
        data, end = json.JSONDecoder(object_pairs_hook=tuple).raw_decode(text)
    except (ValueError, RecursionError):
        bracketed = text.startswith("[") and text.endswith("]")
        return (text[1:-1] if bracketed else text).splitlines()
    return [*_flattened(data, 0), *text[end:].splitlines()]


def _flattened(data: object, depth: int) -> list[str]:
    if depth > _MAX_DEPTH:
        return ["[...]"]
    if isinstance(data, list):
        return [line for item in data for line in _flattened(item, depth + 1)]
    if not isinstance(data, tuple):
        return [data if isinstance(data, str) else f"<{json.dumps(data)}>"]
    number, lines = "", []
    for key, value in data:
        if _label(key) in _NUMBERING and not number and re.fullmatch(r"\d+", str(value)):
            number = f"{value}. "
        elif _label(key) in _NEUTRAL:
            lines += _flattened(value, depth + 1)
        else:
            numbered = re.fullmatch(r"(step ?)?\d+", _label(key))
            lines += [f"{_label(key)}." if numbered else f"<{key}>", *_flattened(value, depth + 1)]
    return [number, *lines]


def _without_tables(lines: list[str]) -> list[str]:
    rows: list[str] = []
    for line in lines:
        cells = [cell.strip() for cell in line.strip().strip("|").split("|")]
        if len(cells) == 1 and not line.lstrip().startswith("|"):
            rows.append(line)
        elif all(re.fullmatch(r":?-+:?", cell) for cell in cells):
            if rows and all(_label(cell) in _NEUTRAL for cell in rows[-1].split(": ")):
                rows.pop()
            elif rows:  # Such a heading may turn its whole column round: "Don't".
                rows[-1] = f"<{rows[-1]}>"
        else:
            rows.append(": ".join(filter(None, cells)))
    return rows
