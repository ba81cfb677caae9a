"""Couplet, a language for combinatorial games, from Python.

>>> import couplet
>>> c = couplet.Session()
>>> c.eval("winner(strong(tictactoe))")
couplet.Draw
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._data import FrozenCounter, FrozenDict, FrozenList, Player
from ._errors import ConversionError, Error, Unknown
from ._handle import Handle
from ._native import VERSION
from ._output import Progress
from ._session import Session

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__version__ = VERSION
__all__ = [
    "Avoider",
    "Black",
    "Breaker",
    "Chooser",
    "Client",
    "ConversionError",
    "Draw",
    "Enforcer",
    "Error",
    "First",
    "FrozenCounter",
    "FrozenDict",
    "FrozenList",
    "Handle",
    "Left",
    "Maker",
    "Picker",
    "Player",
    "Progress",
    "Right",
    "Second",
    "Session",
    "Unknown",
    "Waiter",
    "White",
]

First, Second, Draw = Player.First, Player.Second, Player.Draw
Maker, Breaker = Player.Maker, Player.Breaker
Chooser, Picker = Player.Chooser, Player.Picker
Avoider, Enforcer = Player.Avoider, Player.Enforcer
Black, White = Player.Black, Player.White
Waiter, Client = Player.Waiter, Player.Client
Left, Right = Player.Left, Player.Right


def load_ipython_extension(shell: InteractiveShell) -> None:
    """Serve `%load_ext couplet`."""
    from . import magic

    magic.load_ipython_extension(shell)
