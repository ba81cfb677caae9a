"""Values that stay in Couplet."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from ._errors import Error, MissingField, Unknown

if TYPE_CHECKING:
    from ._native import Value
    from ._output import Bundle
    from ._session import Session


def _binary(formula: str) -> Callable[[Handle, object], Any]:
    """The method for an operator, with the handle as `a`."""

    def method(handle: Handle, other: object) -> Any:
        return handle._session._formula(f"(a, b) -> {formula}")(handle, other)

    return method


class Handle:
    """An answer, a board, a game, a record, a family or a function.

    Its attributes are the value's fields, so its own methods all start with an underscore.
    """

    __slots__ = ("_session", "_value")

    def __init__(self, session: Session, value: Value) -> None:
        self._session = session
        self._value = value

    def __getattr__(self, name: str) -> Any:
        # Python and IPython probe for many such names.
        if name.startswith("_") and (name in Handle.__slots__ or name not in self._value.field_names()):
            raise AttributeError(name)
        return self._field(name)

    def _field(self, name: str) -> Any:
        try:
            with self._session._lock:
                return self._session._engine.field(self._session, self, name)
        except Error as error:
            if isinstance(error, Unknown) or name in self._value.field_names():
                raise
            raise MissingField(*error.args) from None

    def __dir__(self) -> list[str]:
        return self._value.field_names()

    def _asdict(self) -> dict[str, Any]:
        """The fields that can be read, by name."""
        return {name: self._field(name) for name in self._value.field_names()}

    def __call__(self, /, *arguments: object, **named: object) -> Any:
        return self._session.call(self, *arguments, **named)

    def __iter__(self) -> Iterator[Any]:
        if self._value.kind() != "family":
            raise TypeError(f"this {self._value.kind()} has no members; ._asdict() gives its fields")
        return self._members()

    def _members(self) -> Iterator[Any]:
        """They come in batches that double, so that an endless family costs about as much as is read of it."""
        start, is_last = 0, False
        while not is_last:
            with self._session._lock:
                members, is_last = self._session._engine.members(self._session, self, start, start + 1)
            yield from members
            start += len(members)

    def __bool__(self) -> bool:
        # `if answer:` would take a no, and an unknown, for a yes.
        raise TypeError(f"this {self._value.kind()} is neither true nor false; read a field, such as .exists or .holds")

    def __eq__(self, other: object) -> bool:
        """As in the language, so that two games or two answers are an error, and never simply unequal."""
        if self._value.kind() == "answer" and other is not None:
            # `answer == couplet.Maker` would be false whoever wins.
            raise TypeError("an answer cannot be compared; read a field, such as .winner or .exists")
        if isinstance(other, Handle) or (isinstance(other, list | range) and self._value.kind() == "family"):
            return bool(self._session._formula("(a, b) -> a == b")(self, other))
        return NotImplemented

    def __hash__(self) -> int:
        content_hash = self._value.content_hash()
        if content_hash is None:
            raise TypeError(f"this {self._value.kind()} is not data, so it cannot be in a set or a key")
        return content_hash

    def __repr__(self) -> str:
        return repr(self._value)

    def __str__(self) -> str:
        return str(self._session._formula('a -> "{a}"')(self))

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> Bundle:
        with self._session._lock:
            return self._session._engine.show(self._session, self).bundle()

    def __neg__(self) -> Any:
        return self._session._formula("a -> -a")(self)

    __getitem__ = _binary("a[b]")
    __add__, __radd__ = _binary("a + b"), _binary("b + a")
    __sub__, __rsub__ = _binary("a - b"), _binary("b - a")
    __mul__, __rmul__ = _binary("a * b"), _binary("b * a")
    __truediv__, __pow__ = _binary("a / b"), _binary("a^b")
    __lt__, __le__ = _binary("a < b"), _binary("a <= b")
    __gt__, __ge__ = _binary("a > b"), _binary("a >= b")
