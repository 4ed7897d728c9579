"""Checking a file's content against a schema, with one plain line for what is wrong."""

import difflib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from wary.errors import BadInputError


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f"; did you mean '{close[0]}'?" if close else ""


def identifier(text: object) -> str:
    """'Open door' and 'open-door' both name open_door."""
    return "_".join(str(text).lower().replace("-", " ").split())


@lru_cache(1024)
def meant_by(key: str, known: frozenset[str]) -> str:
    """The key that this one is a slip for. `command_id` is no slip for `command`."""
    close = difflib.get_close_matches(key, known, n=1, cutoff=0.8)
    return close[0] if close and not key.endswith("_id") else ""


def _as_chosen(value: object, annotation: object) -> object:
    if not isinstance(value, str):
        return value
    return identifier(value) if identifier(value) in get_args(annotation) else value.strip()


class Section(BaseModel):
    """A frozen part of a file. Keys may differ in case, and a list of one may be bare.

    One that ignores other keys still refuses a near miss of a key that it lacks.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, raw: Any) -> Any:
        if not isinstance(raw, dict):
            return raw
        tidy, fields = {}, cls.model_fields
        for written, value in raw.items():
            key = identifier(written)
            if key not in fields:
                meant = meant_by(key, frozenset(fields))
                is_slip = meant and meant not in map(identifier, raw)
                if cls.model_config["extra"] == "ignore" and not is_slip:
                    continue
                raise ValueError(f"unknown key '{written}'{suggestion(key, fields)}")
            if key in tidy:
                raise ValueError(f"the key '{key}' stands twice")
            annotation = fields[key].annotation
            if get_origin(annotation) is tuple and isinstance(value, str | list | None):
                items = value if isinstance(value, list) else [value] * bool(value)
                value = [_as_chosen(item, get_args(annotation)[0]) for item in items]
            elif get_origin(annotation) is dict and value is None:
                value = {}
            tidy[key] = _as_chosen(value, annotation)
        return tidy


_S = TypeVar("_S", bound=BaseModel)


def validate(schema: type[_S], content: object, where: object) -> _S:
    try:
        return schema.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        cause = first["msg"].removeprefix("Value error, ")
        if first["type"] == "missing":
            cause = "this key is missing"
        elif first["type"] != "value_error":
            cause = cause.replace("a valid tuple", "a list")
            cause = f"{cause[0].lower()}{cause[1:]}, not {str(first['input'])[:40]!r}"
        raise BadInputError(f"{where}: {place}{': ' if place else ''}{cause}") from error


def check_format(content: dict[str, Any], newest: int, where: object) -> None:
    """Run before validation, so that a newer file is called newer and not malformed."""
    # A file that names none is of the first format, however many have come since.
    version = str({identifier(key): own for key, own in content.items()}.get("format", 1)).strip()
    if version not in [str(known) for known in range(1, newest + 1)]:
        cure = "upgrade wary" if version.isdecimal() else f"write `format: {newest}`"
        raise BadInputError(
            f"{where}: format {version} is not one that this wary reads (up to {newest}); {cure}"
        )


def versioned(schema: type[_S], content: dict[str, Any], newest: int, where: object) -> _S:
    check_format(content, newest, where)
    return validate(schema, content, where)


def check_made_for(
    stored: dict[str, Any], wanted: dict[str, Any], where: object, cure: str
) -> None:
    """Refuse a head or a calibration whose numbers were made with other parts."""
    for part in wanted:
        then, now = stored.get(part), wanted[part]
        while isinstance(then, dict) and isinstance(now, dict) and then != now:
            key = next(k for k in [*now, *then] if then.get(k) != now.get(k))
            part, then, now = f"{part}.{key}", then.get(key), now.get(key)
        if then != now:
            raise BadInputError(
                f"{where}: made for another {part}: {str(then)[:80]}, not {str(now)[:80]}; "
                f"run `{cure}`"
            )
