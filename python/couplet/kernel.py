"""The Jupyter kernel. `python -m couplet.kernel install` makes it known to Jupyter."""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from ._cells import Cell, completions, help_at
from ._errors import Error
from ._native import VERSION, is_unfinished
from ._output import Bundle, Stream
from ._session import Session

try:
    from ipykernel.kernelapp import IPKernelApp
    from ipykernel.kernelbase import Kernel
    from jupyter_client.kernelspec import KernelSpecManager
except ModuleNotFoundError as missing:
    if __name__ != "__main__":
        raise
    sys.exit(f"The kernel needs {missing.name}. Install it with: {sys.executable} -m pip install ipykernel")

Reply = dict[str, Any]


class _KernelCell(Cell):
    def __init__(self, kernel: CoupletKernel, is_silent: bool) -> None:
        super().__init__(kernel.couplet, kernel.execution_count)
        self._kernel = kernel
        self._is_silent = is_silent

    def send(self, kind: str, content: Reply) -> None:
        if not self._is_silent:
            self._kernel.send_response(self._kernel.iopub_socket, kind, content)

    def send_text(self, stream: Stream, text: str) -> None:
        self.send("stream", {"name": stream, "text": text})

    def send_value(self, bundle: Bundle) -> None:
        content = {"data": bundle, "metadata": {}}
        if bundle.keys() == {"text/plain"}:
            self.send("execute_result", {**content, "execution_count": self._kernel.execution_count})
        else:
            self.send("display_data", content)

    def send_display(self, bundle: Bundle, display_id: str, is_update: bool) -> None:
        content = {"data": bundle, "metadata": {}, "transient": {"display_id": display_id}}
        self.send("update_display_data" if is_update else "display_data", content)


class CoupletKernel(Kernel):
    implementation = "couplet"
    implementation_version = VERSION
    banner = f"Couplet {VERSION}. Run :help for help."
    language_info = {
        "name": "couplet",
        "version": VERSION,
        "mimetype": "text/x-couplet",
        "file_extension": ".cpl",
        "pygments_lexer": "couplet",
        # Of the modes that Jupyter's editor has, this one comes nearest.
        "codemirror_mode": "python",
    }

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.couplet = Session()

    async def do_execute(
        self,
        code: str,
        silent: bool,
        store_history: bool = True,
        user_expressions: object = None,
        allow_stdin: bool = False,
        **_: object,
    ) -> Reply:
        cell = _KernelCell(self, silent)
        try:
            cell.run(code)
        except Error as error:
            failure = {"ename": type(error).__name__, "evalue": error.message, "traceback": error.report.split("\n")}
        except KeyboardInterrupt:
            failure = {"ename": "KeyboardInterrupt", "evalue": "interrupted", "traceback": ["  × interrupted"]}
        else:
            return {"status": "ok", "execution_count": self.execution_count, "payload": [], "user_expressions": {}}
        cell.send("error", failure)
        return {"status": "error", "execution_count": self.execution_count, **failure}

    async def do_complete(self, code: str, cursor_pos: int) -> Reply:
        start, words = completions(self.couplet, code[:cursor_pos])
        return {"status": "ok", "matches": words, "cursor_start": start, "cursor_end": cursor_pos, "metadata": {}}

    async def do_inspect(self, code: str, cursor_pos: int, detail_level: int = 0, omit_sections: object = ()) -> Reply:
        text = help_at(self.couplet, code, cursor_pos)
        return {"status": "ok", "found": bool(text), "data": {"text/plain": text} if text else {}, "metadata": {}}

    async def do_is_complete(self, code: str) -> Reply:
        return {"status": "incomplete", "indent": ""} if is_unfinished(code) else {"status": "complete"}


def install(prefix: str | None) -> str:
    """Register the kernel under a prefix, or else for this user, and return the folder that describes it."""
    spec = {
        "argv": [sys.executable, "-m", "couplet.kernel", "start", "{connection_file}"],
        "display_name": "Couplet",
        "language": "couplet",
    }
    with tempfile.TemporaryDirectory() as scratch:
        # The scratch folder itself is private, and its mode would be copied.
        folder = Path(scratch, "couplet")
        folder.mkdir()
        (folder / "kernel.json").write_text(json.dumps(spec, indent=2), encoding="utf-8")
        return KernelSpecManager().install_kernel_spec(str(folder), "couplet", user=prefix is None, prefix=prefix)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m couplet.kernel", description="The Jupyter kernel of Couplet.")
    commands = parser.add_subparsers(dest="command", required=True)
    place = commands.add_parser("install", help="add the kernel to Jupyter").add_mutually_exclusive_group()
    place.add_argument("--prefix", help="under this folder")
    place.add_argument("--sys-prefix", dest="prefix", action="store_const", const=sys.prefix, help="in this Python")
    place.add_argument("--user", dest="prefix", action="store_const", const=None, help="for this user (the default)")
    start = commands.add_parser("start", help="run the kernel, as Jupyter does")
    start.add_argument("connection_file")
    start.add_argument("options", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    if arguments.command == "start":
        IPKernelApp.launch_instance(["-f", arguments.connection_file, *arguments.options], kernel_class=CoupletKernel)
        return
    try:
        print(f"Installed the kernel `couplet` in {install(arguments.prefix)}")
    except OSError as error:
        sys.exit(f"The kernel cannot be installed: {error}")


if __name__ == "__main__":
    main()
