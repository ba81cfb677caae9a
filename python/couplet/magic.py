"""`%%couplet` and `%couplet`, for notebooks whose kernel is Python's. `%load_ext couplet` adds them."""

from __future__ import annotations

import re
import sys
from typing import Any

from IPython.core.completer import CompletionContext, SimpleCompletion, SimpleMatcherResult, context_matcher
from IPython.core.error import UsageError
from IPython.core.inputtransformer2 import classic_prompt
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import Magics, line_cell_magic, magics_class, no_var_expand
from IPython.display import publish_display_data

from ._cells import Cell, completions
from ._errors import Error, Unknown
from ._output import Bundle, Stream
from ._session import Session

# A space of no width, which Couplet too takes for a blank.
_SHIELD = "\u200b"


class _MagicCell(Cell):
    def send_text(self, stream: Stream, text: str) -> None:
        print(text, end="", file=sys.stdout if stream == "stdout" else sys.stderr, flush=True)

    def send_value(self, bundle: Bundle) -> None:
        publish_display_data(bundle)

    def send_display(self, bundle: Bundle, display_id: str, is_update: bool) -> None:
        publish_display_data(bundle, transient={"display_id": display_id}, update=is_update)


class CellError(Error):
    """IPython shows its report alone, since Python's frames say nothing about a cell of Couplet."""

    def _render_traceback_(self) -> list[str]:
        return self.report.split("\n")


class CellUnknown(CellError, Unknown):
    """The same for a verdict that is not known."""


class CellInterrupt(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:
        return ["  × interrupted"]


def _shielded(lines: list[str]) -> list[str]:
    """IPython would strip `>>>` and `...` from a pasted example, and leave its output to run as code."""
    if not lines or not re.match(r"%%couplet\b", lines[0]):
        return lines
    return [lines[0], *(_SHIELD + line for line in lines[1:])]


@magics_class
class CoupletMagics(Magics):
    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._own = Session()

    # Braces and dollars are Couplet's, and must not be filled in from Python's variables.
    @no_var_expand
    @line_cell_magic
    def couplet(self, line: str, cell: str | None = None) -> Any:
        """Run Couplet code.

        `%%couplet` runs a cell in the notebook's own session, and `%%couplet c` in the session that the Python
        variable `c` holds. `%couplet CODE` returns a value to Python, and `%couplet` alone the notebook's session.
        """
        try:
            if cell is None:
                return self._own.eval(line) if line.strip() else self._own
            session = self._session_named(line.strip())
            if session is None:
                raise UsageError(f"`{line.strip()}` is not the name of a couplet.Session; code starts on the next line")
            # The line of the magic counts, so that an error has the number that the notebook shows.
            _MagicCell(session, self._shell.execution_count - 1).run(("\n" + cell).replace("\n" + _SHIELD, "\n"))
        except Error as error:
            raise (CellUnknown if isinstance(error, Unknown) else CellError)(*error.args) from None
        except KeyboardInterrupt:
            raise CellInterrupt from None
        return None

    def _session_named(self, name: str) -> Session | None:
        session = self._shell.user_ns.get(name) if name else self._own
        return session if isinstance(session, Session) else None

    @context_matcher(identifier="couplet", priority=100)
    def complete(self, context: CompletionContext) -> SimpleMatcherResult:
        heading, *lines = context.full_text.split("\n")[: context.cursor_line + 1]
        magic = re.fullmatch(r"%%couplet(\s.*)?", heading)
        session = self._session_named((magic[1] or "").strip()) if magic and lines else None
        if session is None:
            return {"completions": []}
        before = "\n".join([*lines[:-1], context.text_until_cursor])
        start, words = completions(session, before)
        found = [SimpleCompletion(word) for word in words]
        return {"completions": found, "matched_fragment": before[start:], "suppress": True}


def load_ipython_extension(shell: InteractiveShell) -> None:
    magics = CoupletMagics(shell)
    shell.register_magics(magics)
    cleanups = shell.input_transformers_cleanup
    cleanups.insert(cleanups.index(classic_prompt) if classic_prompt in cleanups else 0, _shielded)
    shell.Completer.custom_matchers.append(magics.complete)
