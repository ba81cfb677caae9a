"""Values cross between Python and Couplet without loss, or not at all."""

import json
import os
import pickle
import random
from collections import Counter, OrderedDict, deque
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np
import pytest

import couplet
from couplet import FrozenCounter, FrozenDict, FrozenList, Session

CASES = 2_000 * int(os.environ.get("COUPLET_TEST_SCALE", "1"))


def random_atom(rng: random.Random, is_key: bool) -> Any:
    edge = rng.choice([0, 2**7, 2**31, 2**63, 2**64, 10**200])
    atoms = [
        rng.randrange(-2, 9),
        rng.randrange(8),
        rng.choice([-1, 1]) * edge + rng.randrange(-1, 2),
        Fraction(2 * rng.randrange(-edge - 1, edge + 1) + 1, 2 * rng.randrange(1, edge + 9)),
        "".join(rng.choices('ab"\\{}#\n\0Δ🎲', k=rng.randrange(4))),
        rng.choice(list(couplet.Player)),
        None,
    ]
    # In a Python set, True is 1.
    return rng.choice(atoms if is_key else [*atoms, rng.random() < 0.5])


def random_value(rng: random.Random, depth: int, is_key: bool = False) -> Any:
    kind = rng.randrange(8) if depth else 0
    size = rng.choice([0, 1, 2, 3, 9])

    def members(are_keys: bool) -> list[Any]:
        # Collections of small integers and cells have forms of their own.
        if rng.random() < 0.3:
            cells = rng.random() < 0.5
            return [(rng.randrange(8), rng.randrange(8)) if cells else rng.randrange(60) for _ in range(size)]
        return [random_value(rng, depth - 1, are_keys) for _ in range(size)]

    if kind == 1:
        return tuple(members(is_key))
    if kind == 2:
        return (FrozenList if is_key else list)(members(is_key))
    if kind == 3:
        return frozenset(members(True))
    if kind == 4:
        return (FrozenDict if is_key else dict)(zip(members(True), members(is_key), strict=True))
    if kind == 5:
        return (FrozenCounter if is_key else Counter)({key: rng.choice([1, 2, 10**30]) for key in members(True)})
    return random_atom(rng, is_key)


def typed(value: Any) -> Any:
    """The value with the class of each part, since Python's `==` takes True for 1, and a Counter for a dict."""
    if isinstance(value, dict):
        return type(value), frozenset((typed(key), typed(item)) for key, item in value.items())
    if isinstance(value, frozenset):
        return frozenset, frozenset(map(typed, value))
    if isinstance(value, list | tuple):
        return type(value), tuple(map(typed, value))
    return type(value), value


def as_code(value: Any) -> str:
    """A second way across, which shares nothing with the first."""
    if isinstance(value, Counter):
        return "{* " + ", ".join(f"({as_code(key)})^^{count}" for key, count in value.items()) + " *}"
    if isinstance(value, dict):
        return "{" + (", ".join(f"{as_code(key)}: {as_code(item)}" for key, item in value.items()) or ":") + "}"
    if isinstance(value, frozenset | list | tuple):
        opening, closing = "{}" if isinstance(value, frozenset) else "[]" if isinstance(value, list) else "()"
        return opening + "".join(as_code(member) + ", " for member in value) + closing
    if isinstance(value, str):
        return '"' + "".join(f"\\u{{{ord(character):x}}}" for character in value) + '"'
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def test_random_values_survive_a_trip_and_equal_their_source_text(c: Session) -> None:
    for seed in range(CASES):
        value = random_value(random.Random(seed), depth=3)
        c["x"] = value
        assert typed(c["x"]) == typed(value), seed
        assert c.eval(f"x == {as_code(value)}") is True, seed
        assert typed(c.eval(as_code(value))) == typed(value), seed


def test_each_player_is_known_on_both_sides(c: Session) -> None:
    for player in couplet.Player:
        assert c.eval(player.name) is player is getattr(couplet, player.name)
    assert c.eval("odds(strong(tictactoe))")[couplet.First] == Fraction(737, 1260)


def test_text_is_never_code(c: Session) -> None:
    text = '"); error("run"); ("{1 / 0}'
    assert c.call("count", text) == len(text)
    for name in ["x = 1; let y", "let", "", "_", "a.b", "1a"]:
        with pytest.raises(couplet.Error, match="cannot be a name"):
            c[name] = 1


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({1, 2}, frozenset({1, 2})),
        ({1: 2}.keys(), frozenset({1})),
        ({1: 2}.values(), [2]),
        (OrderedDict(a=1), {"a": 1}),
        (deque([1]), [1]),
        (range(3), [0, 1, 2]),
        (range(5, 0, -2), [5, 3, 1]),
        (Fraction(4, 2), 2),
        (Counter(a=2, b=0), Counter(a=2)),
        (np.array([[1, 2], [3, 4]]), [[1, 2], [3, 4]]),
        ([np.uint64(2**63), np.bool_(True)], [2**63, True]),
        (nx.path_graph(2).edges, frozenset({(0, 1)})),
    ],
)
def test_other_classes_arrive_as_their_plain_kin(c: Session, given: object, expected: object) -> None:
    c["x"] = given
    assert typed(c["x"]) == typed(expected)


def circular() -> list[Any]:
    whole: list[Any] = []
    whole.append(whole)
    return whole


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (1.0, "is a float"),
        ([{"p": (0.5,)}], "is a float"),
        (np.array([0.5]), "is a float"),
        (1j, "is a complex"),
        (Decimal(1), "is a Decimal"),
        (b"ab", "no value for a bytes"),
        (iter([1]), "wrap it in list"),
        ({1: [2]}.items(), "is no set"),
        (len, "no value for"),
        ("\ud800", "surrogate"),
        (Counter(a=-1), "-1 copies"),
        (Counter({"a": Fraction(1, 2)}), "must be an integer"),
        ({range(1): 1, FrozenList([0]): 2}, "two keys"),
        (circular(), "holds itself"),
        (range(0, 10**30, 2), "members in all"),
        (nx.DiGraph([(0, 1)]), "no directions"),
        (nx.MultiGraph([(0, 1), (0, 1)]), "no parallel edges"),
        (nx.Graph([(0, 0)]), "a loop at 0"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else type(value).__name__,
)
def test_what_would_lose_something_is_refused(c: Session, value: object, words: str) -> None:
    c["x"] = 1
    with pytest.raises(couplet.ConversionError, match=words):
        c["x"] = value
    assert c["x"] == 1


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("{1, true}", "two members"),
        ("{(0,): 1, (false,): 2}", "two members"),
        ("{* 1, true *}", "two members"),
        ("1..10^12", "members in all"),
        ("fold(1..600, [], (xs, _) -> [xs])", "nested"),
    ],
)
def test_what_python_cannot_hold_is_refused(c: Session, code: str, words: str) -> None:
    with pytest.raises(couplet.ConversionError, match=words):
        c.eval(code)


def test_a_networkx_graph_keeps_its_lone_vertices_and_its_labels(c: Session) -> None:
    graph: nx.Graph[Any] = nx.Graph([("a", (0, 1))])
    graph.add_node(7)
    c.eval("let hypergraph = 0")
    c["g"] = graph
    assert c["g"].vertices == {"a", (0, 1), 7}
    assert c["g"].edges == {frozenset({"a", (0, 1)})}
    assert c.call("isomorphic", nx.petersen_graph(), c["petersen"]) is True


def test_handles_have_fields_and_cross_back(c: Session) -> None:
    answer = c.call("pairing", c.eval("in_a_row(9)"))
    assert answer.exists is True and "witness" in dir(answer)
    assert not hasattr(answer, "winner")
    with pytest.raises(couplet.Error, match="did you mean `exists`"):
        _ = answer.exist
    assert c.eval("(a: 1, b: [2])")._asdict() == {"a": 1, "b": [2]}
    assert c.record(a=1) == c.eval("(a: 1)") != c.record(a=2)
    assert c.eval("(x, y) -> x - y")(5, y=2) == 3
    assert Session().call("winner", c.eval("nim([1, 2])")) is couplet.First
    assert len(c.eval("{fano, tictactoe}") | {c["fano"]}) == 2
    with pytest.raises(TypeError, match="is not data"):
        c["x"] = {answer}
    assert c.eval("(_value: 1, _b: 2)")._asdict() == {"_value": 1, "_b": 2}


def test_handles_are_compared_as_in_the_language(c: Session) -> None:
    for code in ["subsets(1..3, 2)", "(all: subsets(1..3, 2))", "mnk(3, 3, 3)"]:
        assert c.eval(code) == c.eval(code)
    with pytest.raises(couplet.Error, match="cannot be compared"):
        _ = c.eval("nim([1, 2])") == c.eval("nim([1, 2])")


def test_an_answer_never_passes_for_its_verdict(c: Session) -> None:
    answer = c.eval("pairing(in_a_row(8))")
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(answer)
    with pytest.raises(TypeError, match="read a field"):
        _ = answer == couplet.Breaker


def test_games_have_their_operators(c: Session) -> None:
    star, up = c.eval('[short_game("*"), short_game("^")]')
    assert star + star == 0 and -up < 0 < up and not (star <= 0 or star >= 0)
    assert str(Fraction(1, 2) + up) == c.eval('"{1/2 + short_game("^")}"')


def test_a_family_is_read_lazily(c: Session) -> None:
    assert list(c.eval("subsets(1..4, 2)")) == c.eval("list(subsets(1..4, 2))") == c.eval("subsets(1..4, 2)")
    assert next(power for power in c.eval("iterate(1, n -> 2 * n)") if power > 1000) == 1024
    # The seventh perfect number is far out of reach.
    perfect = c.eval("filter(iterate(2, n -> n + 1), n -> sum(divisors(n)) == 2 * n)")
    assert list(islice(perfect, 4)) == [6, 28, 496, 8128]
    assert list(c.eval("(n for n in 1..300 if count(list(1..10^5)) > 0)")) == list(range(1, 301))
    read = []
    with pytest.raises(couplet.Error, match="division by zero"):
        for member in c.eval("(6 // (5 - n) for n in 0..9)"):
            read.append(member)
    assert read == [1, 1, 2, 3, 6]


def test_users_text_stays_text_in_a_notebook(c: Session) -> None:
    bundle = c.eval('hypergraph([["<script>", "$a$"]])')._repr_mimebundle_()
    assert "&lt;script&gt;" in bundle["image/svg+xml"] and "<script>" not in bundle["text/html"]
    assert json.dumps(bundle)


def test_results_can_be_sent_to_another_process(c: Session) -> None:
    data = c.eval("[Maker, {[1], {1: 2}, {* 3 *}}]")
    assert typed(pickle.loads(pickle.dumps(data))) == typed(data)
    with pytest.raises(couplet.Error) as caught:
        c.eval("1 / 0")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
