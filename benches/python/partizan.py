"""The value of a Domineering board from the definitions, as a researcher would write it. Usage: partizan.py 4x5"""

import sys
from fractions import Fraction
from functools import cache

Game = tuple[frozenset["Game"], frozenset["Game"]]
Cells = frozenset[tuple[int, int]]
LEFT, RIGHT = 0, 1


@cache
def at_most(low: Game, high: Game) -> bool:
    if any(at_most(high, option) for option in low[LEFT]):
        return False
    return not any(at_most(option, low) for option in high[RIGHT])


def as_good(side: int, a: Game, b: Game) -> bool:
    return at_most(b, a) if side == LEFT else at_most(a, b)


def simpler_options(side: int, game: Game) -> frozenset[Game]:
    """One side's options, with the reversible ones bypassed once and the dominated ones removed."""
    options: set[Game] = set()
    for option in game[side]:
        for reply in option[1 - side]:
            if as_good(1 - side, reply, game):
                options |= reply[side]
                break
        else:
            options.add(option)
    return frozenset(a for a in options if not any(a != b and as_good(side, b, a) for b in options))


def canonical(game: Game) -> Game:
    while (simpler := (simpler_options(LEFT, game), simpler_options(RIGHT, game))) != game:
        game = simpler
    return game


@cache
def value(free: Cells) -> Game:
    def options(down: int, across: int) -> frozenset[Game]:
        dominoes = ({(row, column), (row + down, column + across)} for row, column in free)
        return frozenset(value(free - domino) for domino in dominoes if domino <= free)

    return canonical((options(1, 0), options(0, 1)))


def number(game: Game) -> Fraction:
    """The number that a canonical form is, if it is one."""
    match [[number(option) for option in options] for options in game]:
        case [[], []]:
            return Fraction(0)
        case [[left], []]:
            return left + 1
        case [[], [right]]:
            return right - 1
        case [[left], [right]] if left < right:
            return (left + right) / 2
    raise ValueError("this board is no number")


rows, columns = map(int, sys.argv[1].split("x"))
print(number(value(frozenset((row, column) for row in range(rows) for column in range(columns)))))
