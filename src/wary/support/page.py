"""A self-contained HTML page. Whatever goes in as text stays text."""

import base64
import html
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wary.support.files import replacing

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; margin: 2em auto; max-width: 64em; padding: 0 1em }
body { overflow-wrap: break-word }
img { max-width: 100% }
figure { display: inline-block; margin: 0 .6em 1em 0; width: min(100%, 29em); vertical-align: top }
figcaption { font-size: .9em }
summary { cursor: pointer; padding: .4em 0 }
.table { overflow-x: auto; margin-bottom: 1em }
table { border-collapse: collapse }
td { white-space: pre-line }
td, th { border-bottom: 1px solid #ccc; padding: .3em .8em; text-align: left; vertical-align: top }
@media (max-width: 40em) {
  h1 { font-size: 1.4em } table { font-size: .85em } td, th { padding: .3em }
}
"""


@dataclass(frozen=True)
class Link:
    """To a part of the page that has this `anchor`."""

    text: str
    anchor: str


def _cell(content: object) -> str:
    if isinstance(content, Link):
        return f'<a href="#{html.escape(content.anchor)}">{html.escape(content.text)}</a>'
    return html.escape(str(content))


def _image(data: bytes, kind: str, about: str) -> str:
    source = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    return f'<img alt="{html.escape(about)}" src="{source}">'


def _png(figure: Any) -> bytes:
    figure.savefig(file := io.BytesIO(), format="png")
    return file.getvalue()


def axes(count: int, least_width_in: float = 6.0) -> tuple[Any, Sequence[Any]]:
    """A figure with so many plots side by side. It needs no display."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(max(4.6 * count, least_width_in), 3.4), dpi=110, layout="constrained")
    return figure, figure.subplots(1, count, squeeze=False)[0]


class Page:
    def __init__(self, title: str) -> None:
        self._parts = [f"<title>{html.escape(title)}</title><style>{_STYLE}</style>"]
        self.text(title, "h1")

    def text(self, text: str, tag: str = "p", anchor: str = "") -> None:
        named = f' id="{html.escape(anchor)}"' * bool(anchor)
        self._parts.append(f"<{tag}{named}>{html.escape(text)}</{tag}>")

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        def row(cells: Sequence[object], tag: str) -> str:
            return f"<tr>{''.join(f'<{tag}>{_cell(own)}</{tag}>' for own in cells)}</tr>"

        content = row(header, "th") + "".join(row(own, "td") for own in rows)
        self._parts.append(f'<div class="table"><table>{content}</table></div>')

    def image(self, data: bytes, kind: str, about: str) -> None:
        self._parts.append(f"<p>{_image(data, kind, about)}</p>")

    def figure(self, figure: Any, about: str) -> None:
        self.image(_png(figure), "png", about)

    def tile(self, shown: Any, caption: str) -> None:
        """A JPEG or a plot. Tiles stand side by side where there is room."""
        data, kind = (shown, "jpeg") if isinstance(shown, bytes) else (_png(shown), "png")
        words = f"<figcaption>{html.escape(caption)}</figcaption>"
        self._parts.append(f"<figure>{_image(data, kind, caption)}{words}</figure>")

    def extend(self, other: "Page") -> None:
        """With all of the other page but its title."""
        self._parts += other._parts[2:]

    def fold(self, summary: str, other: "Page") -> None:
        """As `extend`, but hidden until the summary is clicked."""
        self._parts.append(f"<details><summary>{html.escape(summary)}</summary>")
        self.extend(other)
        self._parts.append("</details>")

    def write(self, path: Path) -> None:
        head = '<!doctype html><html lang="en"><meta charset="utf-8">'
        head += '<meta name="viewport" content="width=device-width">'
        with replacing(path) as scratch:
            scratch.write_text("\n".join([head, *self._parts]), "utf-8", "backslashreplace")
