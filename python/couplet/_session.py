"""A set of definitions, and the ways to run code among them."""

from __future__ import annotations

import atexit
import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ._errors import ConversionError, Error, MissingName
from ._foreign import simplified
from ._handle import Handle
from ._native import Engine, Value
from ._output import Leaving, Listener, Progress

_MAX_THREADS = 4096
_LEAST_MEMORY = 1 << 20
_SECONDS_TO_LEAVE = 2


class Session:
    """A Couplet interpreter with definitions of its own.

    `threads` is by default the number of cores. `timeout` bounds each call in seconds, and `memory` bounds the whole
    process in bytes. `seed` seeds the randomised searches. `use` looks for libraries in the working folder, then in
    the folders of `path`, and then in COUPLET_PATH. `progress` is called many times a second while code runs.
    """

    def __init__(
        self,
        *,
        threads: int | None = None,
        timeout: float | None = None,
        memory: int | None = None,
        seed: int = 0,
        path: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
        progress: Callable[[Progress], object] | None = None,
    ) -> None:
        if threads is not None and not 1 <= threads <= _MAX_THREADS:
            raise ValueError(f"threads must be from 1 to {_MAX_THREADS}")
        if timeout is not None and not timeout > 0:
            raise ValueError("timeout must be a positive number of seconds")
        if memory is not None and memory < _LEAST_MEMORY:
            raise ValueError("memory is a number of bytes, and must be at least 2**20")
        folders = [os.fspath(folder) for folder in ([path] if isinstance(path, str | os.PathLike) else path)]
        folders += filter(None, os.environ.get("COUPLET_PATH", "").split(os.pathsep))
        self._engine = Engine(threads, timeout, memory, seed, folders)
        self._listener = Listener(progress)
        # Calls from several threads take turns. Unlike a lock in Rust, this one gives way to Ctrl-C.
        self._lock = threading.RLock()
        # Not handles, which would refer to the session and so delay the release of its memory.
        self._formulas: dict[str, Value] = {}
        _sessions.add(self)

    def eval(self, code: str) -> Any:
        """Run code, and return the value of its last statement, or None if that is no expression."""
        with self._lock:
            return self._engine.eval(self, "<code>", code)

    def run(self, code: str) -> None:
        """Run code as a script, which prints the value of each expression."""
        with self._lock:
            self._engine.run(self, "<code>", code)

    def load(self, path: str | os.PathLike[str]) -> None:
        """Run a file and keep its definitions, in place of those that it gave before."""
        with self._lock:
            self._engine.load(self, os.fspath(path))

    def reload(self) -> None:
        """Read again the files that were loaded, and the libraries that were imported."""
        with self._lock:
            self._engine.reload(self)

    def call(self, function: str | Handle, /, *arguments: object, **named: object) -> Any:
        """Call a function, given by its name or as a handle."""
        with self._lock:
            return self._engine.call(self, function, arguments, named)

    def record(self, /, **fields: object) -> Handle:
        """The record with these fields."""
        with self._lock:
            return self._engine.record(self, fields)

    def help(self, topic: str) -> str:
        """The description of a name or a sign. For other words, the names whose descriptions mention them."""
        with self._lock:
            return self._engine.help(self, topic)

    def definitions(self) -> dict[str, str]:
        """The names that this session has defined or imported, each with a few words on what it is."""
        with self._lock:
            return dict(self._engine.definitions(self))

    def interrupt(self) -> None:
        """Make the call that another thread is running raise KeyboardInterrupt."""
        self._engine.interrupt()

    def __setitem__(self, name: str, value: object) -> None:
        with self._lock:
            self._engine.define(self, name, value)

    def __getitem__(self, name: str) -> Any:
        with self._lock:
            try:
                return self._engine.get(self, name)
            except Error as error:
                if isinstance(error, ConversionError):
                    raise
                raise MissingName(*error.args) from None

    def __contains__(self, name: str) -> bool:
        with self._lock:
            return self._engine.is_defined(self, name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.definitions())

    def _simplified(self, value: object) -> object:
        return simplified(self, value)

    def _shipped(self, name: str) -> Any:
        with self._lock:
            return self._engine.get_shipped(self, name)

    def _formula(self, code: str) -> Handle:
        """The function that a fixed piece of code stands for. Such code uses no names, which a user could redefine."""
        with self._lock:
            if code not in self._formulas:
                self._formulas[code] = self._engine.eval(self, "<operator>", code)._value
            return Handle(self, self._formulas[code])


_sessions: weakref.WeakSet[Session] = weakref.WeakSet()


@atexit.register
def _keep_out_other_threads() -> None:
    """Python ends a daemon thread wherever it is, and inside native code that would abort the process."""
    for session in list(_sessions):
        listener, session._listener = session._listener, Leaving()
        session._lock.acquire(timeout=_SECONDS_TO_LEAVE)
        session._listener = listener
