"""Checking a file's content against a schema, with one plain line for what is wrong."""

import difflib
from collections.abc import Iterable
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from wary.errors import BadInputError


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f"; did you mean '{close[0]}'?" if close else ""


def identifier(text: object) -> str:
    """'Open door' and 'open-door' both name open_door."""
    return "_".join(str(text).lower().replace("-", " ").split())


class Section(BaseModel):
    """A frozen part of a file. Keys may differ in case, and a list of one may be bare."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, raw: Any) -> Any:
        if not isinstance(raw, dict):
            return raw
        tidy = {}
        for written, value in raw.items():
            key = identifier(written)
            if key not in cls.model_fields:
                if cls.model_config["extra"] == "ignore":
                    continue
                raise ValueError(f"unknown key '{written}'{suggestion(key, cls.model_fields)}")
            if key in tidy:
                raise ValueError(f"the key '{key}' stands twice")
            annotation = cls.model_fields[key].annotation
            if get_origin(annotation) is tuple and (value is None or isinstance(value, str)):
                value = [value] if value else []
            elif isinstance(value, str):
                choices = [choice for choice in get_args(annotation) if isinstance(choice, str)]
                value = identifier(value) if identifier(value) in choices else value.strip()
            tidy[key] = value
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
            cause = f"{cause[0].lower()}{cause[1:]}, not {str(first['input'])[:40]!r}"
        raise BadInputError(f"{where}: {place}{': ' if place else ''}{cause}") from error


def check_format(content: dict[str, Any], newest: int, where: object) -> None:
    """Run before validation, so that a newer file is called newer and not malformed."""
    version = str(content.get("format", newest)).strip()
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
