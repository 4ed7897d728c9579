"""A self-contained HTML page. Whatever goes in as text stays text."""

import base64
import html
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from wary.support.files import replacing

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; margin: 2em auto; max-width: 64em; padding: 0 1em }
img { max-width: 100% }
table { border-collapse: collapse }
td, th { border-bottom: 1px solid #ccc; padding: .3em .8em; text-align: left; vertical-align: top }
"""


def axes(count: int) -> tuple[Any, Sequence[Any]]:
    """A figure with so many plots side by side. It needs no display."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(max(4.6 * count, 6), 3.4), dpi=110, layout="constrained")
    return figure, figure.subplots(1, count, squeeze=False)[0]


class Page:
    def __init__(self, title: str) -> None:
        self._parts = [f"<title>{html.escape(title)}</title><style>{_STYLE}</style>"]
        self.text(title, "h1")

    def text(self, text: str, tag: str = "p") -> None:
        self._parts.append(f"<{tag}>{html.escape(text)}</{tag}>")

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        def row(cells: Sequence[object], tag: str) -> str:
            return f"<tr>{''.join(f'<{tag}>{html.escape(str(c))}</{tag}>' for c in cells)}</tr>"

        self._parts.append(
            f"<table>{row(header, 'th')}{''.join(row(r, 'td') for r in rows)}</table>"
        )

    def image(self, data: bytes, kind: str, about: str) -> None:
        source = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
        self._parts.append(f'<p><img alt="{html.escape(about)}" src="{source}"></p>')

    def figure(self, figure: Any, about: str) -> None:
        figure.savefig(file := io.BytesIO(), format="png")
        self.image(file.getvalue(), "png", about)

    def extend(self, other: "Page") -> None:
        """With all of the other page but its title."""
        self._parts += other._parts[2:]

    def write(self, path: Path) -> None:
        head = '<!doctype html><html lang="en"><meta charset="utf-8">'
        head += '<meta name="viewport" content="width=device-width">'
        with replacing(path) as scratch:
            scratch.write_text("\n".join([head, *self._parts]), "utf-8", "backslashreplace")
