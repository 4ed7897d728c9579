"""A message type's definition, as MCAP wants it, from the Python class."""

import importlib
import re
from typing import Any

_PLAIN = {"boolean": "bool", "double": "float64", "float": "float32", "octet": "byte"}
_FIELD = re.compile(r"(sequence<)?([\w/]+)(?:<\d+>)?(?:, \d+)?>?(\[\d+\])?")


def type_name(kind: Any) -> str:
    return f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"


def definition_of(kind: Any) -> str:
    texts: dict[str, str] = {}

    def add(name: str, own: Any) -> None:
        texts[name], lines = "", []
        for field, written in own.get_fields_and_field_types().items():
            parts = _FIELD.fullmatch(written)
            assert parts, written
            is_list, element, size = parts.groups()
            lines.append(f"{_PLAIN.get(element, element)}{'[]' if is_list else size or ''} {field}")
            package, _, inner = element.partition("/")
            if inner and element not in texts:
                add(element, getattr(importlib.import_module(f"{package}.msg"), inner))
        texts[name] = "\n".join(lines)

    add("", kind)
    held = (f"{'=' * 80}\nMSG: {name}\n{text}" for name, text in texts.items() if name)
    return "\n".join([texts[""], *held]) + "\n"
