"""Python classes for the data that Python lacks."""

from __future__ import annotations

from collections import Counter
from enum import Enum
from typing import Any


class Player(Enum):
    """A player of some convention, or a draw."""

    First = "First"
    Second = "Second"
    Draw = "Draw"
    Maker = "Maker"
    Breaker = "Breaker"
    Chooser = "Chooser"
    Picker = "Picker"
    Avoider = "Avoider"
    Enforcer = "Enforcer"
    Black = "Black"
    White = "White"
    Waiter = "Waiter"
    Client = "Client"
    Left = "Left"
    Right = "Right"

    def __repr__(self) -> str:
        return f"couplet.{self.name}"

    def __str__(self) -> str:
        return self.name


class FrozenList(list[Any]):
    """A list in a set or in a key. It equals the plain list, but has a hash, and so must not be changed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash((FrozenList, *self))


class FrozenDict(dict[Any, Any]):
    """A map in a set or in a key. It equals the plain dict, but has a hash, and so must not be changed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


class FrozenCounter(Counter[Any]):
    """A multiset in a set or in a key. It equals the plain Counter, but has a hash, and so must not be changed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))
