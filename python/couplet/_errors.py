"""The exceptions."""

from __future__ import annotations

# The language's hints name the flags of the command.
_SETTINGS = {"`--timeout SECONDS`": "`Session(timeout=SECONDS)`", "`--memory SIZE`": "`Session(memory=BYTES)`"}


def _in_python_words(text: str) -> str:
    for flag, setting in _SETTINGS.items():
        text = text.replace(flag, setting)
    return text


class Error(Exception):
    """Something that ended a run of Couplet code.

    `file` and `line` say where in that code it arose, and `report` is all of it as the command would print it.
    """

    def __init__(
        self, message: str, hint: str | None = None, file: str | None = None, line: int | None = None, report: str = ""
    ) -> None:
        super().__init__(message, hint, file, line, report)
        self.message = message
        self.hint = hint and _in_python_words(hint)
        self.file = file
        self.line = line
        self.report = _in_python_words(report.rstrip()) or "; ".join(filter(None, [message, hint]))

    def __str__(self) -> str:
        return self.report.removeprefix("  × ")


class Unknown(Error):
    """A limit was reached before there was a verdict. This never means that the answer is no."""


class ConversionError(Error, TypeError):
    """A value cannot cross between Python and Couplet without loss."""


class MissingName(Error, KeyError):
    """A session does not define a name."""


class MissingField(Error, AttributeError):
    """A handle does not have a field."""


for _public in (Error, Unknown, ConversionError):
    _public.__module__ = "couplet"
