"""What running code sends to Python, and how a notebook shows a value."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Literal, NamedTuple

Stream = Literal["stdout", "stderr"]
Bundle = dict[str, str]


class Progress(NamedTuple):
    """What a computation says about itself. `done` and `total` count the cases of a sweep."""

    note: str
    done: int | None
    total: int | None


class Shown(NamedTuple):
    """A value in each form that a notebook can show."""

    text: str
    svg: str | None
    caption: list[str]
    columns: list[str]
    rows: list[list[str]]
    more_rows: int

    def bundle(self) -> Bundle:
        """Each form under its MIME type. A notebook picks the richest."""
        bundle = {"text/plain": self.text}
        if self.svg:
            bundle["image/svg+xml"] = self.svg
        if self.columns:
            bundle["text/html"] = self._table()
        elif self.svg and self.caption:
            bundle["text/html"] = self._captioned(self.svg)
        return bundle

    def _table(self) -> str:
        head = "".join(f"<th>{_as_html(name)}</th>" for name in self.columns)
        rows = ["".join(f"<td>{_as_html(cell)}</td>" for cell in row) for row in self.rows]
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        rest = f"<p>… and {self.more_rows} more rows</p>" if self.more_rows else ""
        return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{rest}"

    def _captioned(self, svg: str) -> str:
        import base64

        caption = _as_html("\n".join(self.caption))
        # Jupyter removes an inline drawing from a notebook that is not trusted, but keeps an image.
        source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
        return f'<div><p>{caption}</p><img src="{source}" alt="a figure"></div>'


def _as_html(text: str) -> str:
    """Text that neither the browser nor MathJax takes for markup."""
    import html

    escaped = html.escape(text).replace("\n", "<br>")
    # MathJax would read dollars and backslashes, but it skips code.
    return f"<code>{escaped}</code>" if "$" in text or "\\" in text else escaped


class Listener:
    """Where a session's output goes: by default, to Python's own streams."""

    def __init__(self, report: Callable[[Progress], object] | None = None) -> None:
        self._report = report

    def write(self, stream: Stream, text: str) -> None:
        print(text, end="", file=sys.stdout if stream == "stdout" else sys.stderr)

    def progress(self, progress: Progress) -> None:
        if self._report:
            self._report(progress)

    def show(self, shown: Shown) -> None:
        self.write("stdout", shown.text + "\n")


class Leaving(Listener):
    """It ends the thread that waits for a call, in silence."""

    def write(self, stream: Stream, text: str) -> None:
        raise SystemExit

    def progress(self, progress: Progress) -> None:
        raise SystemExit
