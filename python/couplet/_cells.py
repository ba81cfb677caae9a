"""Running a notebook's cell. The kernel and the magic differ only in how they publish its output."""

from __future__ import annotations

import glob
import html
import os
import re
import time
import uuid
from abc import ABC, abstractmethod

from ._errors import Error
from ._native import entries_in
from ._output import Bundle, Listener, Progress, Shown, Stream
from ._session import Session

# Shorter work shows no progress. Both are in seconds.
_PROGRESS_DELAY = 1.0
_PROGRESS_PERIOD = 0.25

_COMMANDS = """\
:help NAME         what a name means, with an example; NAME? does the same
:help some words   search the descriptions
:help syntax       the words and signs of the language
:vars              list the definitions
:load FILE         run a file, and keep its definitions
:reload            load the files and libraries again
:time CODE         how long something takes"""


class Cell(Listener, ABC):
    """One run of a cell."""

    def __init__(self, session: Session, number: int) -> None:
        super().__init__()
        self._session = session
        self._name = f"<cell {number}>"
        self._started = self._drawn = time.monotonic()
        self._progress_id: str | None = None
        # A message for each line would flood the notebook.
        self._stream: Stream = "stdout"
        self._unsent: list[str] = []

    @abstractmethod
    def send_text(self, stream: Stream, text: str) -> None: ...

    @abstractmethod
    def send_value(self, bundle: Bundle) -> None: ...

    @abstractmethod
    def send_display(self, bundle: Bundle, display_id: str, is_update: bool) -> None:
        """Publish something that a later call with the same id replaces."""

    def run(self, text: str) -> None:
        session = self._session
        with session._lock:
            outer, session._listener = session._listener, self
            try:
                for entry in entries_in(text):
                    self._run_entry(entry)
            finally:
                session._listener = outer
                self._flush()
                if self._progress_id:
                    self.send_display({"text/plain": ""}, self._progress_id, is_update=True)

    def _run_entry(self, entry: str) -> None:
        if timed := re.fullmatch(r"\s*:time\s(.*)", entry, re.DOTALL):
            start = time.perf_counter()
            self._run_entry(timed[1])
            self.write("stdout", f"time: {time.perf_counter() - start:.3f} s\n")
        elif command := re.match(r"\s*:(\w+)(.*)", entry):
            self._run_command(command[1], command[2].strip())
            # The lines below keep their numbers.
            self._run_entry("\n" * command[0].count("\n") + entry[command.end() :])
        elif question := re.fullmatch(r"\s*(?:\?([\w.]+)|([\w.]+)\?)\s*", entry):
            self._run_command("help", question[1] or question[2])
        else:
            self._session._engine.enter(self._session, self._name, entry)

    def _run_command(self, command: str, rest: str) -> None:
        session = self._session
        if command == "help":
            self.write("stdout", (session.help(rest) if rest else _COMMANDS) + "\n")
        elif command == "vars" and not rest:
            definitions = session.definitions()
            width = max(map(len, definitions), default=0)
            lines = [f"{name:{width}}  {summary}" for name, summary in definitions.items()]
            self.write("stdout", "\n".join(lines or ["Nothing is defined yet."]) + "\n")
        elif command == "load" and rest:
            session.load(rest.strip('"'))
        elif command == "reload" and not rest:
            session.reload()
        else:
            raise Error(f"a notebook cannot run `:{command}` like this", "`:help` lists what it can run")

    def write(self, stream: Stream, text: str) -> None:
        if stream != self._stream:
            self._flush()
            self._stream = stream
        self._unsent.append(text)

    def show(self, shown: Shown) -> None:
        self._flush()
        self.send_value(shown.bundle())

    def progress(self, progress: Progress) -> None:
        self._flush()
        now = time.monotonic()
        if now - self._started < _PROGRESS_DELAY or now - self._drawn < _PROGRESS_PERIOD:
            return
        is_update = self._progress_id is not None
        self._drawn, self._progress_id = now, self._progress_id or uuid.uuid4().hex
        self.send_display(_progress_bundle(progress, int(now - self._started)), self._progress_id, is_update)

    def _flush(self) -> None:
        if self._unsent:
            text, self._unsent = "".join(self._unsent), []
            self.send_text(self._stream, text)


def _progress_bundle(progress: Progress, seconds: int) -> Bundle:
    bar = "<progress></progress>"
    if progress.done is None:
        text = f"working, {seconds} s" + (f": {progress.note}" if progress.note else "")
    elif progress.total is None:
        text = f"{progress.done:,} cases in {seconds} s"
    else:
        text = f"{progress.done:,} of {progress.total:,} cases in {seconds} s"
        bar = f'<progress value="{progress.done}" max="{progress.total}"></progress>'
    return {"text/plain": text, "text/html": f"<div>{bar} {html.escape(text)}</div>"}


def completions(session: Session, before: str) -> tuple[int, list[str]]:
    """Where the word starts that ends the code before the cursor, and what it could be."""
    with session._lock:
        words = session._engine.complete(session, before)
    if words is not None:
        return words
    start = max(before.rfind('"'), before.rfind("“")) + 1
    paths = sorted(glob.glob(glob.escape(before[start:]) + "*"))
    return start, [path + os.sep if os.path.isdir(path) else path for path in paths]


def help_at(session: Session, code: str, cursor: int) -> str | None:
    """The description of the name at the cursor, or else of the function whose call is open there."""
    names = [word[0] for word in re.finditer(r"\w+(?:\.\w+)*", code) if word.start() <= cursor <= word.end()]
    open_calls: list[str] = []
    for bracket in re.finditer(r"([\w.]*)\(|\)", code[:cursor]):
        if bracket[0] != ")":
            open_calls.append(bracket[1])
        elif open_calls:
            open_calls.pop()
    for name in names + open_calls[::-1]:
        if name in session:
            return session.help(name)
    return None
